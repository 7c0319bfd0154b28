// A serial program with a table of cases: cases CASE ENGINE [KEY=VALUE...].
#include <complex>
#include <cstdio>
#include <exception>
#include <map>
#include <string>
#include <vector>

#include <adios2.h>
#include <signal.h>
#include <unistd.h>

namespace
{

using adios2::Mode;

constexpr size_t cells = 20000;
const std::vector<double> ones(cells, 1);

adios2::Variable<double> field(adios2::IO &io, const std::string &name)
{
    auto known = io.InquireVariable<double>(name);
    return known ? known : io.DefineVariable<double>(name, {cells}, {0}, {cells});
}

void step(adios2::IO &io, adios2::Engine &engine, const std::string &name = "u")
{
    engine.BeginStep();
    engine.Put(field(io, name), ones.data());
    engine.EndStep();
}

void dump(adios2::IO &io, const std::string &path, Mode mode, int steps)
{
    adios2::Engine engine = io.Open(path, mode);
    for (int i = 0; i < steps; i++)
        step(io, engine);
    engine.Close();
}

template <class Calls>
void attempt(const char *what, Calls calls)
{
    try {
        calls();
        std::printf("%s passes\n", what);
    } catch (const std::exception &) {
        std::printf("%s throws\n", what);
    }
    if (std::uncaught_exceptions() || std::current_exception())
        std::puts("an exception is left over");
}

template <class T>
void put_ten(adios2::IO &io, adios2::Engine &engine, const char *name)
{
    std::vector<T> values(10);
    io.DefineVariable<T>(name, {10}, {0}, {10});
    engine.Put<T>(name, values.data(), Mode::Sync);
}

template <class T>
void get_all(adios2::Engine &engine, const char *name)
{
    std::vector<T> values;
    engine.Get(name, values, Mode::Sync);
}

#define TYPES(X)                                                                                   \
    X(char)                                                                                        \
    X(int8_t)                                                                                      \
    X(int16_t)                                                                                     \
    X(int32_t)                                                                                     \
    X(int64_t)                                                                                     \
    X(uint8_t)                                                                                     \
    X(uint16_t)                                                                                    \
    X(uint32_t)                                                                                    \
    X(uint64_t) X(float) X(double) X(long double) X(std::complex<float>) X(std::complex<double>)

void types(adios2::IO &io, adios2::IO &input)
{
    adios2::Engine engine = io.Open("out.bp", Mode::Write);
#define X(T) put_ten<T>(io, engine, "v" #T);
    TYPES(X)
#undef X
    engine.Put(io.DefineVariable<std::string>("vtext"), std::string(40, 'x'));
    engine.Put(io.DefineVariable<int32_t>("vsingle"), 1);
    engine.Close();

    engine = input.Open("out.bp", Mode::ReadRandomAccess);
#define X(T) get_all<T>(engine, "v" #T);
    TYPES(X)
#undef X
    std::string text;
    engine.Get(input.InquireVariable<std::string>("vtext"), text, Mode::Sync);
    get_all<int32_t>(engine, "vsingle");
    engine.Close();
}

void steps(adios2::IO &io, adios2::IO &)
{
    dump(io, "out.bp/", Mode::Write, 5);
}

void files(adios2::IO &io, adios2::IO &)
{
    for (const char *path : {"out_10.bp", "out_20.bp", "out_30.bp"})
        dump(io, path, Mode::Write, 2);
}

void appends(adios2::IO &io, adios2::IO &)
{
    for (Mode mode : {Mode::Write, Mode::Append, Mode::Append})
        dump(io, "out.bp", mode, 1);
}

void domains(adios2::IO &io, adios2::IO &other)
{
    adios2::Engine one = io.Open("domain1.bp", Mode::Write);
    adios2::Engine two = other.Open("domain2.bp", Mode::Write);
    for (int i = 0; i < 3; i++) {
        step(io, one);
        step(other, two);
    }
    one.Close();
    two.Close();
}

// Each variable is likely to get the address of the one before.
void renames(adios2::IO &io, adios2::IO &)
{
    adios2::Engine engine = io.Open("out.bp", Mode::Write);
    for (const char *name : {"a", "b", "c"}) {
        engine.Put(field(io, name), ones.data(), Mode::Sync);
        io.RemoveVariable(name);
    }
    engine.Close();
}

void stepless(adios2::IO &io, adios2::IO &)
{
    adios2::Engine engine = io.Open("out.bp", Mode::Write);
    engine.Put(field(io, "u"), ones.data());
    engine.Close();
}

// Two steps of u at once, and then half of one.
void selections(adios2::IO &io, adios2::IO &input)
{
    dump(io, "out.bp", Mode::Write, 3);
    adios2::Engine engine = input.Open("out.bp", Mode::ReadRandomAccess);
    std::vector<double> values(2 * cells);
    auto u = input.InquireVariable<double>("u");
    u.SetStepSelection({1, 2});
    engine.Get(u, values.data());
    engine.PerformGets();
#if ADIOS2_VERSION_MINOR >= 12
    if (engine.Type() == "BP5Reader") {
        engine.Get(u, values.data(), adios2::Selection::BoundingBox({0}, {cells / 2}), Mode::Sync);
        engine.Close();
        return;
    }
#endif
    u.SetStepSelection({0, 1});
    u.SetSelection({{0}, {cells / 2}});
    engine.Get(u, values.data(), Mode::Sync);
    engine.Close();
}

void mistakes(adios2::IO &io, adios2::IO &input)
{
    attempt("open", [&] { input.Open("absent.bp", Mode::ReadRandomAccess); });
    adios2::Engine engine = io.Open("out.bp", Mode::Write);
    step(io, engine);
    attempt("open again", [&] { io.Open("out.bp", Mode::Write); });
    step(io, engine);
    engine.Close();

    engine = input.Open("out.bp", Mode::ReadRandomAccess);
    std::vector<double> values(cells);
    auto u = input.InquireVariable<double>("u");
    attempt("get", [&] { engine.Get(u, values.data(), Mode::Sync); });
    u.SetStepSelection({7, 1});
    attempt("get of a later step", [&] { engine.Get(u, values.data(), Mode::Sync); });
    u.SetStepSelection({0, 1});
    u.SetBlockSelection(7);
    attempt("get of a further block", [&] { engine.Get(u, values.data()); });
    std::fflush(stdout);
}

void full(adios2::IO &io, adios2::IO &)
{
    dump(io, "out_1.bp", Mode::Write, 1);
    attempt("dump", [&] { dump(io, "full/out_2.bp", Mode::Write, 1); });
}

void uncaught(adios2::IO &, adios2::IO &input)
{
    input.Open("absent.bp", Mode::ReadRandomAccess);
}

void unclosed(adios2::IO &io, adios2::IO &)
{
    adios2::Engine engine = io.Open("out.bp", Mode::Write);
    step(io, engine);
    engine.BeginStep();
    engine.Put(field(io, "u"), ones.data());
}

void killed(adios2::IO &io, adios2::IO &)
{
    adios2::Engine engine = io.Open("out.bp", Mode::Write);
    step(io, engine);
    step(io, engine);
    engine.BeginStep();
    engine.Put(field(io, "u"), ones.data());
    raise(SIGKILL);
}

} // namespace

int main(int count, char **words)
{
    const std::map<std::string, void (*)(adios2::IO &, adios2::IO &)> cases = {
        {"types", types},       {"steps", steps},           {"files", files},
        {"appends", appends},   {"domains", domains},       {"renames", renames},
        {"stepless", stepless}, {"selections", selections}, {"mistakes", mistakes},
        {"full", full},         {"uncaught", uncaught},     {"unclosed", unclosed},
        {"killed", killed}};
    adios2::ADIOS adios;
    adios2::IO ios[] = {adios.DeclareIO("one"), adios.DeclareIO("other")};
    for (adios2::IO &io : ios) {
        io.SetEngine(words[2]);
        for (int i = 3; i < count; i++) {
            std::string word = words[i];
            io.SetParameter(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
        }
    }
    cases.at(words[1])(ios[0], ios[1]);
}
