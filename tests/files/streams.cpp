// Writes three numbered dumps through C++ streams, binary and text, and reads the last one back.
#include <fstream>
#include <string>
#include <vector>

int main()
{
    std::vector<char> field(100000, 'x');
    const auto size = static_cast<std::streamsize>(field.size());
    for (int step = 0; step < 3; step++) {
        std::ofstream out("field." + std::to_string(step) + ".dat", std::ios::binary);
        out << "step " << step << std::endl;
        out.write(field.data(), size);
        for (int i = 0; i < 5000; i++)
            out << i << ' ' << i / 8.0 << '\n';
    }

    std::ifstream in("field.2.dat", std::ios::binary);
    std::string word;
    std::getline(in, word);
    in.read(field.data(), size);
    int words = 0;
    while (in >> word)
        words++;
    return words != 10000;
}
