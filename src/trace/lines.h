/* Every line that a trace can hold: its words, and what it does to the thread's phase. */
#ifndef IOT_LINES_H
#define IOT_LINES_H

#include "core/kinds.h"

/* The name of a dataset that has none, or gets its own only after it has been written. */
#define IOT_UNNAMED "(unnamed)"

/* A note that begins so makes the open dump a failed one. */
#define IOT_OUTPUT_FAILED "Output failed:"

/* One that begins so takes the bytes from the open read. */
#define IOT_READ_FAILED "Read failed:"

enum { IOT_SAME_PHASE = IOT_PHASES, IOT_SAME_SUBJECT = IOT_KINDS };

/* In a line's words %i is an index, %k and %a are the kind and the API with that index, %0 to %3
 * are the numbers and %s is users' text. */

/* The lines of the phase calls: constant, the phase it opens, the kind of subject it begins, how
 * many numbers it has, words. */
#define IOT_PHASE_LINES(X)                                                                         \
    X(ITERATION_BEGIN, IOT_OPEN, IOT_KIND_ITERATION, 1, "Beginning iteration %0")                  \
    X(FIELD_BEGIN, IOT_SETUP, IOT_KIND_FIELD, 2, "Begin write field %s: %0 bytes for %1 cells")    \
    X(COMPONENT_PREPARE, IOT_PREPARE, IOT_SAME_SUBJECT, 0, "\tComponent %i prepare")               \
    X(COMPONENT_FLUSH, IOT_FLUSH, IOT_SAME_SUBJECT, 0, "\tComponent %i flush")                     \
    X(COMPONENT_END, IOT_OTHER, IOT_SAME_SUBJECT, 0, "\tComponent %i end")                         \
    X(SPECIES_BEGIN, IOT_SETUP, IOT_KIND_SPECIES, 0, "Begin write species %s")                     \
    X(SLICE_PREPARE, IOT_PREPARE, IOT_SAME_SUBJECT, 3,                                             \
      "\tslice %i prepare: %0 bytes for %1 particles from offset %2")                              \
    X(SLICE_FLUSH, IOT_FLUSH, IOT_SAME_SUBJECT, 0, "\tslice %i flush")                             \
    X(SLICE_END, IOT_OTHER, IOT_SAME_SUBJECT, 0, "\tslice %i end")                                 \
    X(SPECIES_FLUSH, IOT_FLUSH, IOT_SAME_SUBJECT, 0, "\tFlush species %s")                         \
    X(SPECIES_END, IOT_OTHER, IOT_SAME_SUBJECT, 0, "\tFinished flush species")                     \
    X(ITERATION_CLOSE, IOT_CLOSE, IOT_SAME_SUBJECT, 1, "Closing iteration %0")                     \
    X(ITERATION_END, IOT_BETWEEN, IOT_KIND_ITERATION, 0, "Done.")

/* The other lines of format 1: constant, numbers, words. The last three are only read, but no note
 * may look like them. */
#define IOT_OTHER_LINES(X)                                                                         \
    X(REGION_ENTER, 0, "Enter region %s")                                                          \
    X(REGION_LEAVE, 0, "Leave region %s")                                                          \
    X(READ_BEGIN, 1, "Begin reading %s: %0 bytes")                                                 \
    X(READ_END, 1, "Done reading: %0 bytes")                                                       \
    X(DUMP_FILE, 0, "\tIteration in file %s")                                                      \
    X(DUMP_STREAM, 0, "\tIteration in stream %s")                                                  \
    X(MARKED_NOTE, 0, "note: %s")                                                                  \
    X(WRITE_FIELD, 0, "Begin write field %s")                                                      \
    X(WRITE_DATASET, 0, "Begin write dataset %s")                                                  \
    X(COMPONENT_WRITE, 1, "\tComponent %s flush: %0 bytes")                                        \
    X(SLICE_WRITE, 1, "\tslice %s flush: %0 bytes")                                                \
    X(COMPONENT_SETTLE, 0, "\tComponent %s end")                                                   \
    X(SLICE_SETTLE, 0, "\tslice %s end")                                                           \
    X(FILE_OPEN, 0, "Opening file %s")                                                             \
    X(BACK_IN_PROGRAM, 0, "\tBack in the program")                                                 \
    X(NOT_COLLECTIVE, 0, "\tNot collective: %s")                                                   \
    X(NAMED, 0, "\tNamed %s")                                                                      \
    X(SLICE_PREPARE_UNSIZED, 0, "\tslice %s prepare")                                              \
    X(ITERATION_FLUSH, 1, "Flushing iteration %0")                                                 \
    X(FILE_OPENED, 0, "\tFile opened")

/* What format 2 adds for watched calls. */
#define IOT_FORMAT_2_LINES(X)                                                                      \
    X(IN_FILE, 0, "In %a file %s")                                                                 \
    X(IN_ROUND, 1, "In round %0 of %s")                                                            \
    X(ROUND_NAMED, 1, "\tIteration %0")                                                            \
    X(BEFORE_ROUND, 0, "\tBefore a round")                                                         \
    X(ROUNDS_JOINED, 0, "\tRounds so far are one")                                                 \
    X(READ_BACK, 0, "\tAfter reading back")                                                        \
    X(PREPARED, 0, "\tPrepared")                                                                   \
    X(INPUT_OPEN, 0, "Opening input %s")                                                           \
    X(FILE_DESCRIBE, 0, "Describing the file")                                                     \
    X(FILE_READ, 0, "Reading the file")                                                            \
    X(FILE_FLUSH, 0, "Flushing file")                                                              \
    X(FILE_CLOSE, 0, "Closing file")                                                               \
    X(READ_SUBJECT, 0, "Begin read %k %s")                                                         \
    X(COMPONENT_READ, 1, "\tComponent %s read: %0 bytes")                                          \
    X(SLICE_READ, 1, "\tslice %s read: %0 bytes")                                                  \
    X(SHARED_FLUSH, 0, "\tShared flush")                                                           \
    X(SHARED_READ, 0, "\tShared read")                                                             \
    X(SHARE, 2, "\tShare: %0 of %1, %k %s")                                                        \
    X(MOVED, 1, "\tMoved %0 bytes")                                                                \
    X(FAILED, 0, "\tFailed")                                                                       \
    X(DUMP_FAILED, 0, "\tDump failed")                                                             \
    X(NOT_CREATED, 0, "\tFile not created")                                                        \
    X(FILE_CLOSED, 0, "\tFile closed")                                                             \
    X(NAMED_SUBJECT, 0, "\tNamed %k %s")                                                           \
    X(NAMED_PART, 0, "\tNamed part %s")

/* What format 3 adds for plain files, and for folds, which the background thread makes. */
#define IOT_FOLDED_SUMS ": %0 calls, %1 bytes, %2 ns after %3 ns, %k %s"
#define IOT_FORMAT_3_LINES(X)                                                                      \
    X(WRITE_FILE, 0, "Begin write file %s")                                                        \
    X(FOLD_IN_TURN, 2, "Fold of %0 calls in turn: %1 ns")                                          \
    X(FOLD_MIXED, 2, "Fold of %0 calls in any order: %1 ns")                                       \
    X(FOLDED_SETUP, 4, "\tFolded setup" IOT_FOLDED_SUMS)                                           \
    X(FOLDED_FLUSH, 4, "\tFolded flush" IOT_FOLDED_SUMS)                                           \
    X(FOLDED_END, 4, "\tFolded end" IOT_FOLDED_SUMS)                                               \
    X(FOLDED_READ, 4, "\tFolded read" IOT_FOLDED_SUMS)                                             \
    X(FOLDED_LOOKUP, 4, "\tFolded lookup" IOT_FOLDED_SUMS)                                         \
    X(FOLDED_PART, 0, "\tFolded part %s")                                                          \
    X(FOLDED_REASON, 0, "\tFolded, not collective: %s")

/* A note lies after format 1, so that this has the lines up to a limit. */
#define IOT_PLAIN_LINES(X)                                                                         \
    IOT_OTHER_LINES(X) X(NOTE, 0, "%s") IOT_FORMAT_2_LINES(X) IOT_FORMAT_3_LINES(X)

enum iot_line {
#define X(constant, ...) IOT_LINE_##constant,
    IOT_PHASE_LINES(X) IOT_PLAIN_LINES(X)
#undef X
        IOT_LINES
};

struct iot_line_facts {
    unsigned phase;
    unsigned subject;
    unsigned numbers;
    const char *words;
};

/* Defined in the header, so that a constant line's facts fold into its call. */
IOT_INLINE const struct iot_line_facts *iot_line_facts(enum iot_line line)
{
    static const struct iot_line_facts facts[IOT_LINES] = {
#define X(constant, phase, subject, numbers, words) {phase, subject, numbers, words},
        IOT_PHASE_LINES(X)
#undef X
#define X(constant, numbers, words) {IOT_SAME_PHASE, IOT_SAME_SUBJECT, numbers, words},
            IOT_PLAIN_LINES(X)
#undef X
    };
    return &facts[line];
}

#endif
