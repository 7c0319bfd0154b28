// An MPI writer and reader: heat write|read ENGINE [KEY=VALUE...]. Each rank prints when it was in
// ADIOS2, and computes everywhere else, also within its steps.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

#include <adios2.h>
#include <mpi.h>

namespace
{

constexpr size_t cells = 50000;
constexpr int steps = 3;
size_t rank, ranks;
std::vector<std::pair<double, double>> spans;

double now()
{
    auto time = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::milli>(time).count();
}

template <class Calls>
void timed(Calls calls)
{
    double start = now();
    calls();
    spans.emplace_back(start, now());
}

void compute()
{
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

template <class T>
adios2::Variable<T> define(adios2::IO &io, const char *name, size_t count)
{
    return io.DefineVariable<T>(name, {count * ranks}, {count * rank}, {count});
}

// Rank 0 has no particles, and the others put theirs in two blocks.
void write(adios2::IO &io)
{
    auto heat = define<double>(io, "heat", 4 * cells);
    auto mask = define<float>(io, "grid/mask", cells);
    auto flux = define<double>(io, "flux", cells);
    auto ids = io.DefineVariable<int32_t>("ids", {}, {}, {cells});
    std::vector<double> heats(4 * cells, 1.5);
    std::vector<float> masks(cells, 1);
    std::vector<int32_t> numbers(cells, 7);
    adios2::Engine engine;
    timed([&] { engine = io.Open("heat.bp", adios2::Mode::Write); });
    for (int step = 0; step < steps; step++) {
        timed([&] { engine.BeginStep(); });
        compute();
        timed([&] { engine.Put(mask, masks.data(), adios2::Mode::Sync); });
        for (int block = 0; block < 2; block++) {
            if (rank)
                timed([&] { engine.Put(ids, numbers.data(), adios2::Mode::Sync); });
            compute();
        }
        timed([&] { engine.Put(heat, heats.data()); });
        timed([&] { engine.PerformPuts(); });
        double *room = nullptr;
        timed([&] { room = engine.Put(flux).data(); });
        std::fill_n(room, cells, step);
        compute();
        timed([&] { engine.EndStep(); });
        compute();
    }
    timed([&] { engine.Close(); });
}

void read(adios2::IO &io)
{
    std::vector<double> heats(4 * cells);
    std::vector<float> masks(cells);
    std::vector<int32_t> numbers(cells);
    adios2::Engine engine;
    timed([&] { engine = io.Open("heat.bp", adios2::Mode::Read); });
    for (int step = 0; step < steps; step++) {
        timed([&] { engine.BeginStep(); });
        auto heat = io.InquireVariable<double>("heat");
        auto mask = io.InquireVariable<float>("grid/mask");
        auto ids = io.InquireVariable<int32_t>("ids");
        heat.SetSelection({{4 * cells * rank}, {4 * cells}});
        mask.SetSelection({{cells * rank}, {cells}});
        ids.SetBlockSelection(1);
        timed([&] { engine.Get(heat, heats.data()); });
        timed([&] { engine.Get(mask, masks.data(), adios2::Mode::Sync); });
        compute();
        timed([&] { engine.Get(ids, numbers.data()); });
        timed([&] { engine.EndStep(); });
    }
    timed([&] { engine.Close(); });
    if (heats.back() != 1.5 || masks.back() != 1 || numbers.back() != 7)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

} // namespace

int main(int count, char **words)
{
    int number = 0;
    MPI_Init_thread(&count, &words, MPI_THREAD_MULTIPLE, &number);
    MPI_Comm_rank(MPI_COMM_WORLD, &number);
    rank = static_cast<size_t>(number);
    MPI_Comm_size(MPI_COMM_WORLD, &number);
    ranks = static_cast<size_t>(number);
    {
        adios2::ADIOS adios(MPI_COMM_WORLD);
        adios2::IO io = adios.DeclareIO("heat");
        io.SetEngine(words[2]);
        for (int i = 3; i < count; i++) {
            std::string word = words[i];
            io.SetParameter(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
        }
        (std::string(words[1]) == "write" ? write : read)(io);
    }
    for (auto span : spans) {
        std::printf("%.3f %.3f\n", span.first, span.second);
        std::fflush(stdout);
    }
    MPI_Finalize();
}
