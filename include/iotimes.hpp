/** @file
 * Scope guards for C++11: each begins something when it is made, and ends it when its scope is
 * left, also by an exception. The rules at the top of iotimes.h hold here too.
 *
 * A name is a C string or a `std::string`, and need not outlive the constructor.
 *
 * A guard belongs to the thread that made it, and cannot be copied. Compiled out, it is an empty
 * object that leaves no symbol behind. Its arguments are then still evaluated, like any
 * constructor's; those of IOTIMES_REGION() are not.
 */
#ifndef IOTIMES_HPP
#define IOTIMES_HPP

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>

#include <iotimes.h>

/** @cond */
#ifdef __GNUC__
#define IOTIMES_INLINE __attribute__((always_inline))
#define IOTIMES_UNUSED __attribute__((unused))
#else
#define IOTIMES_INLINE
#define IOTIMES_UNUSED
#endif
#define IOTIMES_PASTE_(a, b) a##b
#define IOTIMES_UNIQUE_(line) IOTIMES_PASTE_(iotimes_region_at_, line)
/** @endcond */

/** Times the rest of the enclosing scope as the region `name`. */
#if IOTIMES_ENABLED
#define IOTIMES_REGION(name) const ::iotimes::region IOTIMES_UNIQUE_(__LINE__)(name)
#else
#define IOTIMES_REGION(name) static_cast<void>(sizeof(::iotimes::region(name)))
#endif

namespace iotimes
{
/* One program may mix files that were compiled with and without IOTIMES_DISABLE. */
#if IOTIMES_ENABLED
inline namespace enabled
#else
inline namespace disabled
#endif
{

/* These may change in any release. */
namespace detail
{

/** Takes either kind of string. */
class name
{
  public:
    IOTIMES_INLINE name(const char *text) noexcept : text_(text)
    {
    }
    IOTIMES_INLINE name(const std::string &text) noexcept : text_(text.c_str())
    {
    }
    IOTIMES_INLINE const char *c_str() const noexcept
    {
        return text_;
    }

  private:
    const char *text_;
};

/** What all guards share. */
class guard
{
  public:
    guard(const guard &) = delete;
    guard &operator=(const guard &) = delete;

  protected:
    /** `status` is what the beginning call returned: one that was ignored needs no end. */
    IOTIMES_INLINE explicit guard(int status) noexcept : open_(IOTIMES_ENABLED && status == 0)
    {
    }
    ~guard() = default;

    IOTIMES_INLINE bool is_open() const noexcept
    {
        return open_;
    }

    /** True once, for the call that has to do the ending. */
    IOTIMES_INLINE bool ending() noexcept
    {
        const bool was_open = open_;
        open_ = false;
        return was_open;
    }

  private:
    bool open_;
};

} // namespace detail

/** @cond */
#define IOTIMES_ENDS_WITH(type, call)                                                              \
    IOTIMES_INLINE void end() noexcept                                                             \
    {                                                                                              \
        if (ending())                                                                              \
            (call);                                                                                \
    }                                                                                              \
    IOTIMES_INLINE ~type()                                                                         \
    {                                                                                              \
        end();                                                                                     \
    }
/** @endcond */

/** @name Guards
 * Each has `end()`, which ends it before its scope does. */
/** @{ */

/** A dump: iotimes_iteration_begin() to iotimes_iteration_end(). */
class IOTIMES_UNUSED iteration : detail::guard
{
  public:
    IOTIMES_INLINE explicit iteration(std::uint64_t number) noexcept
        : guard(iotimes_iteration_begin(number))
    {
    }
    /** Names the dump's file too. */
    IOTIMES_INLINE iteration(std::uint64_t number, detail::name path) noexcept
        : guard(iotimes_iteration_begin(number))
    {
        file(path);
    }
    /** Names its file, or the next of several. */
    IOTIMES_INLINE void file(detail::name path) const noexcept
    {
        iotimes_iteration_file(path.c_str());
    }
    /** Opens `close`. */
    IOTIMES_INLINE void close() const noexcept
    {
        iotimes_iteration_close();
    }
    IOTIMES_ENDS_WITH(iteration, iotimes_iteration_end())
};

/** A component, after iotimes_field_begin(): iotimes_component_prepare() to its end. */
class IOTIMES_UNUSED component : detail::guard
{
  public:
    IOTIMES_INLINE explicit component(unsigned index) noexcept
        : guard(iotimes_component_prepare(index)), index_(index)
    {
    }
    /** Opens `flush`. */
    IOTIMES_INLINE void flush() const noexcept
    {
        iotimes_component_flush(index_);
    }
    IOTIMES_ENDS_WITH(component, iotimes_component_end(index_))

  private:
    unsigned index_;
};

/** A species: iotimes_species_begin() to iotimes_species_end(). */
class IOTIMES_UNUSED species : detail::guard
{
  public:
    IOTIMES_INLINE explicit species(detail::name title) noexcept
        : guard(iotimes_species_begin(title.c_str()))
    {
    }
    /** Opens `flush`. */
    IOTIMES_INLINE void flush() const noexcept
    {
        iotimes_species_flush();
    }
    IOTIMES_ENDS_WITH(species, iotimes_species_end())
};

/** A slice of a species: iotimes_slice_prepare() to iotimes_slice_end(). */
class IOTIMES_UNUSED slice : detail::guard
{
  public:
    IOTIMES_INLINE slice(unsigned index, std::uint64_t bytes, std::uint64_t particles,
                         std::uint64_t offset) noexcept
        : guard(iotimes_slice_prepare(index, bytes, particles, offset)), index_(index)
    {
    }
    /** Opens `flush`. */
    IOTIMES_INLINE void flush() const noexcept
    {
        iotimes_slice_flush(index_);
    }
    IOTIMES_ENDS_WITH(slice, iotimes_slice_end(index_))

  private:
    unsigned index_;
};

/** A read: iotimes_read_begin() to iotimes_read_end(). */
class IOTIMES_UNUSED reading : detail::guard
{
  public:
    IOTIMES_INLINE reading(detail::name title, std::uint64_t bytes) noexcept
        : guard(iotimes_read_begin(title.c_str(), bytes))
    {
    }
    IOTIMES_ENDS_WITH(reading, iotimes_read_end())
};

/** A region. It is left by its name, so it may end out of order with other regions. */
class IOTIMES_UNUSED region : detail::guard
{
  public:
    IOTIMES_INLINE explicit region(detail::name title) noexcept
        : guard(iotimes_region_begin(title.c_str()))
    {
        if (!IOTIMES_ENABLED || !is_open() || !title.c_str())
            return;
        const std::size_t size = std::strlen(title.c_str()) + 1;
        /* Without memory for a long name, NULL leaves the latest region. */
        name_ = size <= sizeof short_name_ ? short_name_ : static_cast<char *>(std::malloc(size));
        if (name_)
            std::memcpy(name_, title.c_str(), size);
    }
    IOTIMES_ENDS_WITH(region, leave())

  private:
    IOTIMES_INLINE void leave() noexcept
    {
        iotimes_region_end(name_);
        if (IOTIMES_ENABLED && name_ != short_name_)
            std::free(name_);
    }

    char *name_ = nullptr;
    char short_name_[IOTIMES_ENABLED ? 112 : 1];
};

/** A range that only NVTX tools see. */
class IOTIMES_UNUSED range : detail::guard
{
  public:
    IOTIMES_INLINE explicit range(detail::name title) noexcept
        : guard(iotimes_range_begin(title.c_str()))
    {
    }
    IOTIMES_ENDS_WITH(range, iotimes_range_end())
};

/** A loop. Give it `__func__` to call it after its function. */
class IOTIMES_UNUSED loop : detail::guard
{
  public:
    IOTIMES_INLINE explicit loop(detail::name title) noexcept
        : guard(0), handle_(iotimes_loop_begin_in(title.c_str(), "loop"))
    {
    }
    /** Counts chunks of work, from any thread. */
    IOTIMES_INLINE void chunks(std::uint64_t count) const noexcept
    {
        iotimes_loop_chunks(handle_, count);
    }
    IOTIMES_ENDS_WITH(loop, (iotimes_loop_end(handle_), handle_ = 0))

  private:
    iotimes_loop handle_;
};

/** The stage `during`: iotimes_simulation_begin() to iotimes_simulation_end(). */
class IOTIMES_UNUSED simulation : detail::guard
{
  public:
    IOTIMES_INLINE simulation() noexcept : guard(iotimes_simulation_begin())
    {
    }
    IOTIMES_ENDS_WITH(simulation, iotimes_simulation_end())
};

/** A step of the simulation. */
class IOTIMES_UNUSED step : detail::guard
{
  public:
    IOTIMES_INLINE explicit step(std::uint64_t number) noexcept : guard(iotimes_step_begin(number))
    {
    }
    IOTIMES_ENDS_WITH(step, iotimes_step_end())
};

/** A layer: a named part of a step. */
class IOTIMES_UNUSED layer : detail::guard
{
  public:
    IOTIMES_INLINE explicit layer(detail::name title) noexcept
        : guard(iotimes_layer_begin(title.c_str()))
    {
    }
    IOTIMES_ENDS_WITH(layer, iotimes_layer_end())
};

/** A sub-model inside a step. */
class IOTIMES_UNUSED submodel : detail::guard
{
  public:
    IOTIMES_INLINE explicit submodel(detail::name title) noexcept
        : guard(iotimes_submodel_begin(title.c_str()))
    {
    }
    IOTIMES_ENDS_WITH(submodel, iotimes_submodel_end())
};

/** @} */

} // namespace enabled
} // namespace iotimes

#undef IOTIMES_ENDS_WITH
#undef IOTIMES_INLINE
#undef IOTIMES_UNUSED

#endif
