/* Uses every guard of iotimes.hpp, on a clock that only wait() moves. languages.sh reads the
 * trace and the summary. */
#include <stdexcept>
#include <type_traits>

#include <iotimes.hpp>

static_assert(!std::is_copy_constructible<iotimes::region>::value, "a copy would end twice");

namespace
{

std::uint64_t now = 1700000000000000000;

void wait(unsigned seconds)
{
    now += seconds * UINT64_C(1000000000);
}

void dump()
{
    {
        const iotimes::reading reading(std::string("u"), 6000000000);
    }
    const iotimes::iteration iteration(7, std::string("plot.7"));
    iteration.file("more");
    iotimes_field_begin("E", 800, 100);
    {
        const iotimes::component component(2);
        component.flush();
    }
    const iotimes::species species(std::string("e"));
    iotimes::slice slice(1, 80, 10, 20);
    slice.flush();
    slice.end();
    species.flush();
    throw std::runtime_error("the disk is full");
}

void regions()
{
    {
        const iotimes::region outer(std::string(300, 'x'));
        wait(1);
        iotimes_region_begin("outlasts");
    }
    wait(2);
    iotimes_region_end("outlasts");

    iotimes::region early("early");
    IOTIMES_REGION("late");
    const iotimes::range range("range");
    wait(4);
    early.end();
    wait(8);
}

void steps()
{
    const iotimes::simulation simulation;
    const iotimes::step step(1);
    const iotimes::submodel submodel("ocean");
    const iotimes::layer layer("mix");
    const iotimes::loop loop(__func__);
    loop.chunks(5);
    wait(16);
}

} // namespace

int main()
{
    iotimes_clock_fn *const clock = [](void *) { return now; };

    iotimes_set_clock(clock, nullptr);
    iotimes_init();
    try {
        dump();
    } catch (const std::runtime_error &) {
        const iotimes::iteration next(8);
        next.close();
    }
    regions();
    steps();
    wait(32);
    return iotimes_finalize();
}
