/* Keeps the recording calls of iotimes.h, which includes this file, out of the library at level 0:
 * even an empty call into a shared library takes some nanoseconds. Arguments are evaluated at every
 * level. Names that end in an underscore are not for programs. */
#ifndef IOTIMES_INLINE_H
#define IOTIMES_INLINE_H

#if IOTIMES_ENABLED && defined(__GNUC__) && defined(__ATOMIC_RELAXED) &&                           \
    !defined(__CUDA_ARCH__) && !defined(__NVPTX__) && !defined(__AMDGCN__) && !defined(__SPIR__)

#ifdef __cplusplus
extern "C" {
#endif

/* Counts the changes to and from level 0. While it is even, the level is 0. */
extern __attribute__((visibility("default"))) unsigned iotimes_epoch_;

/* Calls that nest must reach the library at level 0 too, while the thread has one of their kind
 * open. When it finds none, the library notes the epoch here, and is left alone until the next. */
enum { IOTIMES_REGIONS_, IOTIMES_STEPS_, IOTIMES_RANGES_, IOTIMES_NESTING_ };
extern __attribute__((visibility("default"),
                      tls_model("initial-exec"))) __thread unsigned iotimes_rest_[IOTIMES_NESTING_];

#ifdef __cplusplus
}
#endif

#ifndef IOTIMES_NO_INLINE

#ifdef __cplusplus
#define IOTIMES_LOCAL_ inline
#else
#define IOTIMES_LOCAL_ static __inline__
#endif

#define IOTIMES_EPOCH_ __atomic_load_n(&iotimes_epoch_, __ATOMIC_RELAXED)
#define IOTIMES_ON_ ((IOTIMES_EPOCH_ & 1U) != 0)
#define IOTIMES_AWAKE_(kind) (IOTIMES_EPOCH_ != iotimes_rest_[IOTIMES_##kind##_])

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are lists */
#define IOTIMES_IF_(needed, type, call, parameters, arguments)                                     \
    IOTIMES_LOCAL_ type call##_ parameters                                                         \
    {                                                                                              \
        return (needed) ? call arguments : 0;                                                      \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

IOTIMES_IF_(IOTIMES_ON_, int, iotimes_iteration_begin, (uint64_t iteration), (iteration))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_iteration_file, (const char *path), (path))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_field_begin,
            (const char *name, uint64_t bytes, uint64_t cells), (name, bytes, cells))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_component_prepare, (unsigned part), (part))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_component_flush, (unsigned part), (part))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_component_end, (unsigned part), (part))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_species_begin, (const char *name), (name))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_slice_prepare,
            (unsigned part, uint64_t bytes, uint64_t particles, uint64_t offset),
            (part, bytes, particles, offset))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_slice_flush, (unsigned part), (part))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_slice_end, (unsigned part), (part))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_species_flush, (void), ())
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_species_end, (void), ())
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_iteration_close, (void), ())
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_iteration_end, (void), ())
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_read_begin, (const char *name, uint64_t bytes), (name, bytes))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_read_end, (void), ())
IOTIMES_IF_(IOTIMES_AWAKE_(REGIONS), int, iotimes_region_begin, (const char *name), (name))
IOTIMES_IF_(IOTIMES_AWAKE_(REGIONS), int, iotimes_region_end, (const char *name), (name))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_range_begin, (const char *name), (name))
IOTIMES_IF_(IOTIMES_AWAKE_(RANGES), int, iotimes_range_end, (void), ())
IOTIMES_IF_(IOTIMES_ON_, iotimes_loop, iotimes_loop_begin_in,
            (const char *name, const char *function), (name, function))
IOTIMES_IF_(loop != 0, int, iotimes_loop_chunks, (iotimes_loop loop, uint64_t chunks),
            (loop, chunks))
IOTIMES_IF_(loop != 0, int, iotimes_loop_end, (iotimes_loop loop), (loop))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_simulation_begin, (void), ())
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_simulation_end, (void), ())
IOTIMES_IF_(IOTIMES_AWAKE_(STEPS), int, iotimes_step_begin, (uint64_t step), (step))
IOTIMES_IF_(IOTIMES_AWAKE_(STEPS), int, iotimes_step_end, (void), ())
IOTIMES_IF_(IOTIMES_AWAKE_(STEPS), int, iotimes_layer_begin, (const char *name), (name))
IOTIMES_IF_(IOTIMES_AWAKE_(STEPS), int, iotimes_layer_end, (void), ())
IOTIMES_IF_(IOTIMES_AWAKE_(STEPS), int, iotimes_submodel_begin, (const char *name), (name))
IOTIMES_IF_(IOTIMES_AWAKE_(STEPS), int, iotimes_submodel_end, (void), ())
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_step_count, (const char *name, uint64_t count), (name, count))
IOTIMES_IF_(IOTIMES_ON_, int, iotimes_gpu_add,
            (enum iotimes_gpu_counter counter, uint64_t calls, uint64_t bytes),
            (counter, calls, bytes))

/* NOLINTNEXTLINE(cert-dcl50-cpp): it takes what iotimes_event takes */
IOTIMES_LOCAL_ int iotimes_no_event_(const char *format, ...)
{
    (void)format;
    return 0;
}

/* Keeps the macro a call, which C++ may qualify with "::". */
IOTIMES_LOCAL_ int iotimes_result_(int result)
{
    return result;
}

#define iotimes_event(...)                                                                         \
    iotimes_result_(IOTIMES_ON_ ? iotimes_event(__VA_ARGS__) : iotimes_no_event_(__VA_ARGS__))
#define iotimes_iteration_begin(...) iotimes_iteration_begin_(__VA_ARGS__)
#define iotimes_iteration_file(...) iotimes_iteration_file_(__VA_ARGS__)
#define iotimes_field_begin(...) iotimes_field_begin_(__VA_ARGS__)
#define iotimes_component_prepare(...) iotimes_component_prepare_(__VA_ARGS__)
#define iotimes_component_flush(...) iotimes_component_flush_(__VA_ARGS__)
#define iotimes_component_end(...) iotimes_component_end_(__VA_ARGS__)
#define iotimes_species_begin(...) iotimes_species_begin_(__VA_ARGS__)
#define iotimes_slice_prepare(...) iotimes_slice_prepare_(__VA_ARGS__)
#define iotimes_slice_flush(...) iotimes_slice_flush_(__VA_ARGS__)
#define iotimes_slice_end(...) iotimes_slice_end_(__VA_ARGS__)
#define iotimes_species_flush(...) iotimes_species_flush_(__VA_ARGS__)
#define iotimes_species_end(...) iotimes_species_end_(__VA_ARGS__)
#define iotimes_iteration_close(...) iotimes_iteration_close_(__VA_ARGS__)
#define iotimes_iteration_end(...) iotimes_iteration_end_(__VA_ARGS__)
#define iotimes_read_begin(...) iotimes_read_begin_(__VA_ARGS__)
#define iotimes_read_end(...) iotimes_read_end_(__VA_ARGS__)
#define iotimes_region_begin(...) iotimes_region_begin_(__VA_ARGS__)
#define iotimes_region_end(...) iotimes_region_end_(__VA_ARGS__)
#define iotimes_range_begin(...) iotimes_range_begin_(__VA_ARGS__)
#define iotimes_range_end(...) iotimes_range_end_(__VA_ARGS__)
#define iotimes_loop_begin_in(...) iotimes_loop_begin_in_(__VA_ARGS__)
#define iotimes_loop_chunks(...) iotimes_loop_chunks_(__VA_ARGS__)
#define iotimes_loop_end(...) iotimes_loop_end_(__VA_ARGS__)
#define iotimes_simulation_begin(...) iotimes_simulation_begin_(__VA_ARGS__)
#define iotimes_simulation_end(...) iotimes_simulation_end_(__VA_ARGS__)
#define iotimes_step_begin(...) iotimes_step_begin_(__VA_ARGS__)
#define iotimes_step_end(...) iotimes_step_end_(__VA_ARGS__)
#define iotimes_layer_begin(...) iotimes_layer_begin_(__VA_ARGS__)
#define iotimes_layer_end(...) iotimes_layer_end_(__VA_ARGS__)
#define iotimes_submodel_begin(...) iotimes_submodel_begin_(__VA_ARGS__)
#define iotimes_submodel_end(...) iotimes_submodel_end_(__VA_ARGS__)
#define iotimes_step_count(...) iotimes_step_count_(__VA_ARGS__)
#define iotimes_gpu_add(...) iotimes_gpu_add_(__VA_ARGS__)

#endif
#endif
#endif
