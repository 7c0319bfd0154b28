/* Every form of stdio's calls, and the ways in which a buffer reaches the kernel. Each has a file
 * that is named after it. The program is built so that the compiler replaces no call by another. */
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

#include "scenario.h"

/* What _FORTIFY_SOURCE and older headers make of some calls. */
int __fprintf_chk(FILE *, int, const char *, ...);
int __vfprintf_chk(FILE *, int, const char *, va_list);
int __printf_chk(int, const char *, ...);
int __dprintf_chk(int, int, const char *, ...);
size_t __fread_chk(void *, size_t, size_t, size_t, FILE *);
size_t __fread_unlocked_chk(void *, size_t, size_t, size_t, FILE *);
char *__fgets_chk(char *, size_t, int, FILE *);
char *__fgets_unlocked_chk(char *, size_t, int, FILE *);
int _IO_putc(int, FILE *);
int _IO_getc(FILE *);
int c89_fscanf(FILE *, const char *, ...) __asm__("fscanf");

/* Called by name, these are inlined. */
static int (*volatile called_putc_unlocked)(int, FILE *) = putc_unlocked;
static int (*volatile called_fputc_unlocked)(int, FILE *) = fputc_unlocked;
static int (*volatile called_getc_unlocked)(FILE *) = getc_unlocked;
static int (*volatile called_putchar)(int) = putchar;
static int (*volatile called_getchar)(void) = getchar;
static ssize_t (*volatile called_getline)(char **, size_t *, FILE *) = getline;

#define LINE "0.5 1.5 2.5\n"
static char *line;
static size_t room;
static wchar_t wide[100];

#define LISTED(name, call)                                                                         \
    static int name(FILE *file, const char *format, ...)                                           \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, format);                                                                    \
        int result = call;                                                                         \
        va_end(list);                                                                              \
        return (void)file, result;                                                                 \
    }
LISTED(listed_fprintf, vfprintf(file, format, list))
LISTED(listed_fprintf_chk, __vfprintf_chk(file, 1, format, list))
LISTED(listed_printf, vprintf(format, list))
LISTED(listed_dprintf, vdprintf(fileno(file), format, list))
LISTED(listed_fscanf, vfscanf(file, format, list))

/* Each is true if it has succeeded. */
#define WRITES(X)                                                                                  \
    X(fwrite, fwrite(block, 7, 3, file) == 3)                                                      \
    X(fwrite_unlocked, (fwrite_unlocked)(block, 7, 3, file) == 3)                                  \
    X(fputs, fputs(LINE, file) >= 0)                                                               \
    X(fputs_unlocked, fputs_unlocked(LINE, file) >= 0)                                             \
    X(fputc, fputc('x', file) == 'x')                                                              \
    X(putc, putc('x', file) == 'x')                                                                \
    X(old_putc, _IO_putc('x', file) == 'x')                                                        \
    X(inlined_putc, putc_unlocked('x', file) == 'x')                                               \
    X(putc_unlocked, called_putc_unlocked('x', file) == 'x')                                       \
    X(fputc_unlocked, called_fputc_unlocked('x', file) == 'x')                                     \
    X(putw, putw(7, file) == 0)                                                                    \
    X(fprintf, fprintf(file, "%d %g %s\n", 1, 2.5, "three") == 12)                                 \
    X(fprintf_chk, __fprintf_chk(file, 1, "%d %g\n", 1, 2.5) == 6)                                 \
    X(vfprintf, listed_fprintf(file, "%d %g\n", 1, 2.5) == 6)                                      \
    X(vfprintf_chk, listed_fprintf_chk(file, "%d %g\n", 1, 2.5) == 6)

#define WIDE_WRITES(X)                                                                             \
    X(fputwc, fputwc(L'x', file) == L'x')                                                          \
    X(fputws, fputws(L"0.5 1.5\n", file) >= 0)                                                     \
    X(fwprintf, fwprintf(file, L"%d %g\n", 1, 2.5) == 6)

#define PRINTS(X)                                                                                  \
    X(printf, printf("%d %g\n", 1, 2.5) == 6)                                                      \
    X(printf_chk, __printf_chk(1, "%d %g\n", 1, 2.5) == 6)                                         \
    X(vprintf, listed_printf(file, "%d %g\n", 1, 2.5) == 6)                                        \
    X(puts, puts(LINE) >= 0)                                                                       \
    X(putchar, called_putchar('x') == 'x')                                                         \
    X(inlined_putchar, putchar_unlocked('x') == 'x')

#define DIRECT_PRINTS(X)                                                                           \
    X(dprintf, dprintf(fileno(file), "%9000g\n", 2.5) == 9001)                                     \
    X(dprintf_chk, __dprintf_chk(fileno(file), 1, "%9000g\n", 2.5) == 9001)                        \
    X(vdprintf, listed_dprintf(file, "%9000g\n", 2.5) == 9001)

#define READS(X)                                                                                   \
    X(fread, fread(block, 7, 3, file) == 3)                                                        \
    X(long_fread, fread(block, 1, BLOCK, file) == BLOCK)                                           \
    X(fread_unlocked, (fread_unlocked)(block, 7, 3, file) == 3)                                    \
    X(fread_chk, __fread_chk(block, BLOCK, 7, 3, file) == 3)                                       \
    X(fread_unlocked_chk, __fread_unlocked_chk(block, BLOCK, 7, 3, file) == 3)                     \
    X(fgets, fgets(block, 100, file) != NULL)                                                      \
    X(fgets_unlocked, fgets_unlocked(block, 100, file) != NULL)                                    \
    X(fgets_chk, __fgets_chk(block, BLOCK, 100, file) != NULL)                                     \
    X(fgets_unlocked_chk, __fgets_unlocked_chk(block, BLOCK, 100, file) != NULL)                   \
    X(fgetc, fgetc(file) != EOF)                                                                   \
    X(getc, getc(file) != EOF)                                                                     \
    X(old_getc, _IO_getc(file) != EOF)                                                             \
    X(inlined_getc, getc_unlocked(file) != EOF)                                                    \
    X(getc_unlocked, called_getc_unlocked(file) != EOF)                                            \
    X(ungetc, ungetc(getc(file) == EOF ? EOF : '?', file) != EOF && getc(file) == '?')             \
    X(getw, getw(file) != EOF)                                                                     \
    X(getline, called_getline(&line, &room, file) > 0)                                             \
    X(inlined_getline, getline(&line, &room, file) > 0)                                            \
    X(getdelim, getdelim(&line, &room, '7', file) > 0)                                             \
    X(whole_getdelim, getdelim(&line, &room, '!', file) > 0)                                       \
    X(fscanf, fscanf(file, "%99s", block) == 1)                                                    \
    X(whole_fscanf, fscanf(file, "%*[^!]") != EOF)                                                 \
    X(old_fscanf, c89_fscanf(file, "%99s", block) == 1)                                            \
    X(vfscanf, listed_fscanf(file, "%99s", block) == 1)

#define WIDE_READS(X)                                                                              \
    X(fgetwc, fgetwc(file) != WEOF)                                                                \
    X(fgetws, fgetws(wide, COUNT(wide), file) != NULL)

#define SCANS(X)                                                                                   \
    X(scanf, scanf("%99s", block) == 1)                                                            \
    X(getchar, called_getchar() != EOF)

static char buffer[BLOCK];

/* Each is done between two runs of writes. */
#define TURNS(X)                                                                                   \
    X(unbuffered, setvbuf(file, NULL, _IONBF, 0) == 0)                                             \
    X(by_lines, fflush(file) == 0 && setvbuf(file, NULL, _IOLBF, 0) == 0)                          \
    X(setlinebuf, (setlinebuf(file), 1))                                                           \
    X(tiny_buffer, setvbuf(file, buffer, _IOFBF, 50) == 0)                                         \
    X(large_buffer, setvbuf(file, buffer, _IOFBF, BLOCK) == 0)                                     \
    X(setbuf, (setbuf(file, buffer), 1))                                                           \
    X(setbuffer, (setbuffer(file, buffer, 1000), 1))                                               \
    X(fflush, fflush(file) == 0)                                                                   \
    X(fflush_unlocked, fflush_unlocked(file) == 0)                                                 \
    X(fflush_all, fflush(NULL) == 0)                                                               \
    X(long_fwrite, fwrite(block, 1, BLOCK, file) == BLOCK)                                         \
    X(long_fprintf, fprintf(file, "%50000d", 1) == 50000)                                          \
    X(one_buffer_more, fwrite(block, 1, 4096, file) == 4096)                                       \
    X(fseek, fseek(file, 100, SEEK_SET) == 0)                                                      \
    X(fseeko, fseeko(file, -100, SEEK_CUR) == 0)                                                   \
    X(fseeko_large, fseeko64(file, -100, SEEK_END) == 0)                                           \
    X(rewind, (rewind(file), 1))                                                                   \
    X(fsetpos, fgetpos(file, (fpos_t *)(void *)block) == 0 && !fsetpos(file, (void *)block))       \
    X(ftell, ftell(file) > 0)                                                                      \
    X(read_back, !fseek(file, 0, SEEK_SET) && getc(file) != EOF && !fseek(file, 0, SEEK_CUR))      \
    X(descriptor, fflush(file) == 0 && write(fileno(file), block, 500) == 500)                     \
    X(freopen, freopen("reopened.dat", "w", file) == file)                                         \
    X(freopen_large, freopen64(NULL, "a", file) == file)

struct form {
    const char *path;
    int (*call)(FILE *file);
};

#define FUNCTION(name, expression)                                                                 \
    static int by_##name(FILE *file)                                                               \
    {                                                                                              \
        (void)file;                                                                                \
        return expression;                                                                         \
    }
#define ROW(name, expression) {#name ".dat", by_##name},

#define SCENARIO(name, LIST, drive)                                                                \
    LIST(FUNCTION)                                                                                 \
    static void name(void)                                                                         \
    {                                                                                              \
        static const struct form forms[] = {LIST(ROW)};                                            \
        for (size_t i = 0; i < COUNT(forms); i++)                                                  \
            drive(&forms[i]);                                                                      \
    }

static FILE *opened(FILE *file)
{
    REQUIRE(file);
    return file;
}

static void repeat(const struct form *form, FILE *file, int times)
{
    for (int i = 0; i < times; i++)
        REQUIRE(form->call(file));
}

static void write_often(const struct form *form)
{
    FILE *file = opened(fopen(form->path, "w"));
    repeat(form, file, 20000);
    REQUIRE(fclose(file) == 0);
}

static void write_a_few(const struct form *form)
{
    FILE *file = opened(fopen64(form->path, "w"));
    repeat(form, file, 10);
    REQUIRE(fclose(file) == 0);
}

static void print_often(const struct form *form)
{
    repeat(form, opened(freopen(form->path, "w", stdout)), BLOCK);
}

static void read_input(const struct form *form)
{
    FILE *file = opened(fopen(input_as(form->path), "r"));
    while (form->call(file))
        continue;
    REQUIRE(feof(file) && fclose(file) == 0);
}

static void scan_input(const struct form *form)
{
    FILE *file = opened(freopen(input_as(form->path), "r", stdin));
    while (form->call(file))
        continue;
    REQUIRE(feof(file));
}

static FILE *with_lines(FILE *file)
{
    for (int i = 0; i < 100; i++)
        REQUIRE(fprintf(file, "%s%40d\n%d", LINE, i, i) > 0 && fputs(LINE, file) >= 0 &&
                putc('\n', file) != EOF && putc_unlocked(' ', file) != EOF);
    return file;
}

static void turn_between_writes(const struct form *form)
{
    FILE *file = with_lines(opened(fopen(form->path, "w+")));
    REQUIRE(form->call(file) && fclose(with_lines(file)) == 0);
}

SCENARIO(writes, WRITES, write_often)
SCENARIO(wide_writes, WIDE_WRITES, write_often)
SCENARIO(prints, PRINTS, print_often)
SCENARIO(direct_prints, DIRECT_PRINTS, write_a_few)
SCENARIO(reads, READS, read_input)
SCENARIO(wide_reads, WIDE_READS, read_input)
SCENARIO(scans, SCANS, scan_input)
SCENARIO(turns, TURNS, turn_between_writes)

static void other_opens(void)
{
    REQUIRE(fclose(with_lines(opened(fdopen(create("fdopen.dat"), "w")))) == 0);
    for (int i = 0; i < 2; i++)
        REQUIRE(fclose(with_lines(opened(fopen("appended.dat", "a")))) == 0);
}

static void temporary(void)
{
    FILE *file = opened(tmpfile());
    REQUIRE(fwrite(block, 1, BLOCK, file) == BLOCK && fclose(file) == 0);
}

static void leave_open(void)
{
    with_lines(opened(fopen("unclosed.dat", "w")));
    REQUIRE(fputs(LINE, opened(fopen("never_flushed.dat", "w"))) >= 0);
}

static void close_all(void)
{
    leave_open();
    REQUIRE(fcloseall() == 0);
}

static void drop_buffers(void)
{
    leave_open();
    _exit(0);
}

/* Both processes write what was in the buffers. */
static void fork_buffers(void)
{
    leave_open();
    pid_t child = fork();
    if (child == 0)
        exit(0);
    reap(child);
}

static void *write_lines(void *file)
{
    for (int i = 0; i < 10000; i++)
        REQUIRE(fwrite(block, 1, 37, file) == 37 && fprintf(file, "%d\n", i) > 0 &&
                fputs(LINE, file) >= 0 && putc('x', file) != EOF);
    return NULL;
}

static void threads(void)
{
    FILE *file = opened(fopen("shared.dat", "w"));
    pthread_t writers[4];
    for (size_t i = 0; i < COUNT(writers); i++)
        REQUIRE(pthread_create(&writers[i], NULL, write_lines, file) == 0);
    for (size_t i = 0; i < COUNT(writers); i++)
        REQUIRE(fflush(file) == 0 && pthread_join(writers[i], NULL) == 0);
    REQUIRE(fclose(file) == 0);
}

const struct scenario scenarios[] = {
    {"writes", writes},
    {"wide-writes", wide_writes},
    {"prints", prints},
    {"direct-prints", direct_prints},
    {"reads", reads},
    {"wide-reads", wide_reads},
    {"scans", scans},
    {"turns", turns},
    {"other-opens", other_opens},
    {"temporary", temporary},
    {"leave-open", leave_open},
    {"close-all", close_all},
    {"drop-buffers", drop_buffers},
    {"fork-buffers", fork_buffers},
    {"threads", threads},
    {0},
};
