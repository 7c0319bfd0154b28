/* The functions of libadios2_core that are wrapped, on which all its bindings rest. But for
 * opening, they are the engines' virtual ones: the compiler cannot have inlined those, as it may a
 * template.
 *
 * The includer defines CALL(id, symbol, begin, traits, type). `begin` is a function of call.h. */

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are parts of strings */
#define ENGINE(name) "_ZN6adios24core6engine9" #name
#define VARIABLE(symbol) "ERNS0_8VariableI" symbol "EE"

#define OPEN(id, rest)                                                                             \
    CALL(id, "_ZN6adios24core2IO4OpenERK" IOT_ADIOS_STRING "NS_4ModeE" rest, open, 0, 0)
OPEN(open, "")
OPEN(open_together, "NS_6helper4CommE")
OPEN(open_since_2_11, "NS_6helper4CommEPKcm")

#define METHOD(engine, id, symbol, begin, traits)                                                  \
    CALL(engine##_##id, ENGINE(engine) symbol, begin, traits, 0)
#define COMMON(engine)                                                                             \
    METHOD(engine, begin_step, "9BeginStepENS_8StepModeEf", begin_step, 0)                         \
    METHOD(engine, end_step, "7EndStepEv", end_step, 0)                                            \
    METHOD(engine, close, "7DoCloseEi", close, 0)
COMMON(BP4Writer)
COMMON(BP5Writer)
COMMON(BP4Reader)
COMMON(BP5Reader)
METHOD(BP4Writer, perform, "11PerformPutsEv", perform, 0)
METHOD(BP5Writer, perform, "11PerformPutsEv", perform, 0)
METHOD(BP4Reader, perform, "11PerformGetsEv", perform, 0)
METHOD(BP5Reader, perform, "11PerformGetsEv", perform, IOT_ADIOS_READS_ALL)
METHOD(BP4Writer, flush, "5FlushEi", flush, 0)
METHOD(BP5Writer, flush, "16PerformDataWriteEv", flush, 0)
METHOD(BP4Writer, abandon, "15DestructorCloseEb", abandon, 0)
METHOD(BP5Writer, abandon, "15DestructorCloseEb", abandon, 0)
METHOD(BP5Reader, abandon, "15DestructorCloseEb", abandon, 0)
METHOD(BP5Writer, launch_all, "30WriteData_EveryoneWrites_AsyncEPNS_6format7BufferVEb", flush,
       IOT_ADIOS_LAUNCHES)
METHOD(BP5Writer, launch_few, "27WriteData_TwoLevelShm_AsyncEPNS_6format7BufferVE", flush,
       IOT_ADIOS_LAUNCHES)

#define TYPED(engine, id, type, symbol, begin, traits)                                             \
    CALL(engine##_##id##_##type, ENGINE(engine) symbol, begin, traits, IOT_ADIOS_##type)
#define PUTS(engine, type, symbol, again)                                                          \
    TYPED(engine, put, type, "9DoPutSync" VARIABLE(symbol) "PK" again, put, 0)                     \
    TYPED(engine, put_later, type, "13DoPutDeferred" VARIABLE(symbol) "PK" again, put,             \
          IOT_ADIOS_DEFERS)
#define GETS(engine, id, type, symbol, rest, traits)                                               \
    TYPED(engine, id, type, "9DoGetSync" VARIABLE(symbol) "P" rest, get, traits)                   \
    TYPED(engine, id##_later, type, "13DoGetDeferred" VARIABLE(symbol) "P" rest, get,              \
          (traits) | IOT_ADIOS_DEFERS)
#define SPAN(engine, type, symbol, again)                                                          \
    TYPED(engine, span, type, "5DoPut" VARIABLE(symbol) "RNS0_4SpanI" again "EEbRK" again, put, 0)

#define X(type, symbol, again)                                                                     \
    PUTS(BP4Writer, type, symbol, again)                                                           \
    PUTS(BP5Writer, type, symbol, again)                                                           \
    GETS(BP4Reader, get, type, symbol, again, 0)                                                   \
    GETS(BP5Reader, get, type, symbol, again, 0)                                                   \
    GETS(BP5Reader, select, type, symbol, again "RKNS0_9SelectionE", IOT_ADIOS_SELECTS)
IOT_ADIOS_TYPES(X)
#undef X
#define X(type, ...) SPAN(BP4Writer, type, __VA_ARGS__) SPAN(BP5Writer, type, __VA_ARGS__)
IOT_ADIOS_NUMBERS(X)
#undef X

#define STRUCTS(engine, id, name, pointer, begin, traits)                                          \
    TYPED(engine, id, STRUCT, name "ERNS0_14VariableStructE" pointer, begin, traits)
STRUCTS(BP5Writer, put, "15DoPutStructSync", "PKv", put, 0)
STRUCTS(BP5Writer, put_later, "19DoPutStructDeferred", "PKv", put, IOT_ADIOS_DEFERS)
STRUCTS(BP5Reader, get, "15DoGetStructSync", "Pv", get, 0)
STRUCTS(BP5Reader, get_later, "19DoGetStructDeferred", "Pv", get, IOT_ADIOS_DEFERS)
/* NOLINTEND(bugprone-macro-parentheses) */

#undef CALL
