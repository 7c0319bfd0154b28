/* The functions that are wrapped. This is included once for each use, with NC() and NCMPI()
 * defined for netCDF's and PnetCDF's rows: (name, watcher, op, form). The name lacks its prefix.
 * call.h has the watchers, and says what `form` means to each. */

/* clang-format off */
#define BOTH(...) NC(__VA_ARGS__) NCMPI(__VA_ARGS__)

/* A function for each type in memory, between those two parts of the name. */
#define TYPED(ROW, head, tail, ...)                                                                \
    ROW(head##_text##tail, __VA_ARGS__)     ROW(head##_schar##tail, __VA_ARGS__)                   \
    ROW(head##_uchar##tail, __VA_ARGS__)    ROW(head##_short##tail, __VA_ARGS__)                   \
    ROW(head##_ushort##tail, __VA_ARGS__)   ROW(head##_int##tail, __VA_ARGS__)                     \
    ROW(head##_uint##tail, __VA_ARGS__)     ROW(head##_long##tail, __VA_ARGS__)                    \
    ROW(head##_longlong##tail, __VA_ARGS__) ROW(head##_ulonglong##tail, __VA_ARGS__)               \
    ROW(head##_float##tail, __VA_ARGS__)    ROW(head##_double##tail, __VA_ARGS__)
#define NC_TYPES(head, tail, ...)                                                                  \
    TYPED(NC, head, , __VA_ARGS__)                                                                 \
    NC(head, __VA_ARGS__) NC(head##_ubyte, __VA_ARGS__) NC(head##_string, __VA_ARGS__)
#define NCMPI_TYPES(head, tail, watcher, op, form)                                                 \
    TYPED(NCMPI, head, tail, watcher, op, form)                                                    \
    NCMPI(head##tail, watcher, op, (form) | IOT_NC_FLEXIBLE)

/* Those for each way to select elements. */
#define SELECTING(TYPES, verb, tail, watcher, op)                                                  \
    TYPES(verb##_var, tail, watcher, op, IOT_NC_WHOLE)                                             \
    TYPES(verb##_var1, tail, watcher, op, IOT_NC_ELEMENT)                                          \
    TYPES(verb##_vara, tail, watcher, op, IOT_NC_BLOCK)                                            \
    TYPES(verb##_vars, tail, watcher, op, IOT_NC_STRIDED)                                          \
    TYPES(verb##_varm, tail, watcher, op, IOT_NC_MAPPED)
#define NCMPI_SELECTING(verb, tail, watcher, op)                                                   \
    SELECTING(NCMPI_TYPES, verb, tail, watcher, op)                                                \
    NCMPI_TYPES(verb##_varn, tail, watcher, op, IOT_NC_BLOCKS)
#define NCMPI_BLOCKING(verb, tail, op)                                                             \
    NCMPI_SELECTING(verb, tail, transfer, op)                                                      \
    SELECTING(NCMPI_TYPES, m##verb, tail, transfer_several, op)                                    \
    NCMPI(verb##_vard##tail, transfer, op, IOT_NC_FILE_TYPE)

NC(create, create, OPEN, 2)
NC(_create, create, OPEN, 4)
NC(_create_mp, create, OPEN, 5)
NC(create_par, create, OPEN, 4 | IOT_NC_PARALLEL)
NC(create_par_fortran, create, OPEN, 4 | IOT_NC_PARALLEL)
NCMPI(create, create, OPEN, 4 | IOT_NC_PARALLEL)
NC(open, open, OPEN, 2)
NC(_open, open, OPEN, 3)
NC(_open_mp, open, OPEN, 4)
NC(open_par, open, OPEN, 4 | IOT_NC_PARALLEL)
NC(open_par_fortran, open, OPEN, 4 | IOT_NC_PARALLEL)
NCMPI(open, open, OPEN, 4 | IOT_NC_PARALLEL)

BOTH(redef, redefine, META, 0)
BOTH(enddef, settle, META, 0)
BOTH(_enddef, settle, META, 0)
BOTH(sync, settle, SYNC, 0)
NCMPI(flush, settle, SYNC, 0)
BOTH(close, close, CLOSE, 0)
BOTH(abort, close, CLOSE, IOT_NC_DISCARDS)
NCMPI(begin_indep_data, take_part, META, 0)
NCMPI(end_indep_data, take_part, META, 0)
NCMPI(sync_numrecs, take_part, META, 0)

BOTH(def_var, define, DEFINE, 0)
NCMPI(fill_var_rec, fill_record, DEFINE, 0)
BOTH(def_dim, describe, META, 0)
NC(def_grp, describe, META, 0)
BOTH(rename_dim, describe, META, 0)
NC(rename_grp, rename, META, 0)
BOTH(rename_var, rename, META, IOT_NC_OF_VARIABLE)
NC_TYPES(put_att, , describe, META, IOT_NC_OF_VARIABLE)
NCMPI_TYPES(put_att, , describe, META, IOT_NC_OF_VARIABLE)
BOTH(copy_att, describe, META, 3 | IOT_NC_OF_VARIABLE)
BOTH(rename_att, describe, META, IOT_NC_OF_VARIABLE)
BOTH(del_att, describe, META, IOT_NC_OF_VARIABLE)
NC(inq_var, inquire, READ, 0)
NC(inq_dim, overhear_length, READ, 3 | IOT_NC_EVEN_NESTED)
NC(inq_dimlen, overhear_length, READ, 2 | IOT_NC_EVEN_NESTED)

SELECTING(NC_TYPES, put, , transfer, WRITE)
SELECTING(NC_TYPES, get, , transfer, READ)
NCMPI_BLOCKING(put, , WRITE)
NCMPI_BLOCKING(put, _all, WRITE)
NCMPI_BLOCKING(get, , READ)
NCMPI_BLOCKING(get, _all, READ)
NCMPI_SELECTING(iput, , post, WRITE)
NCMPI_SELECTING(bput, , post, WRITE)
NCMPI_SELECTING(iget, , post, READ)
NCMPI(wait, wait, WAIT, 0)
NCMPI(wait_all, wait, WAIT, 0)
NCMPI(cancel, cancel, META, 0)
/* clang-format on */

#undef NC
#undef NCMPI
