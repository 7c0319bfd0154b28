/* The core's heap and its sort. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/heap.h"
#include "core/sort.h"
#include "core/text.h"
#include "tap.h"

enum { THREADS = 12, SLOTS = 64, TURNS = 100000, FORKS = 30, LONGEST = 3000 };

/* From the list of mappings: under an emulator, statm gives the emulator's size. */
static size_t mapped_kb(void)
{
    char line[8192];
    size_t bytes = 0;
    FILE *file = fopen("/proc/self/maps", "r");
    while (file && fgets(line, sizeof line, file)) {
        char *dash = NULL;
        size_t start = strtoul(line, &dash, 16);
        bytes += strtoul(dash + 1, NULL, 16) - start;
    }
    if (!file || fclose(file) != 0)
        abort();
    return bytes / 1024;
}

static bool is_filled(const char *memory, size_t size, char value)
{
    return size == 0 || (memory[0] == value && memcmp(memory, memory + 1, size - 1) == 0);
}

static void check_sizes(void)
{
    int wrong = 0;
    for (size_t size = 1; size < 70000; size += 1 + size / 1000) {
        char *memory = iot_alloc(size);
        wrong += (uintptr_t)memory % IOT_APART || iot_room(memory) < size ||
                 !is_filled(memory, iot_room(memory), 0);
        memset(memory, 1, size);
        memory = iot_grow(memory, 3 * size);
        wrong += !is_filled(memory, size, 1) || !is_filled(memory + size, 2 * size, 0);
        memset(memory, 1, iot_room(memory));
        iot_free(memory);
    }
    is_int(wrong, 0, "blocks of any size are aligned and zeroed, and keep their contents to grow");

    char *kept = iot_strdup("kept");
    errno = EDOM;
    ok(!iot_alloc(SIZE_MAX) && !iot_grow(kept, IOT_SANITIZED ? SIZE_MAX : PTRDIFF_MAX) &&
           strcmp(kept, "kept") == 0 && errno == EDOM,
       "too much gives NULL, and changes neither the block nor errno");
    iot_free(kept);
}

static void *_Atomic slots[SLOTS];
static atomic_int damaged;
static atomic_bool enough;

/* Puts a new block into a slot, and checks and frees the one that somebody has left there. */
static void exchange(unsigned turn)
{
    char *block = iot_alloc(1 + turn * 7919 % (turn % 50 ? 1000 : 9000));
    damaged += !is_filled(block, iot_room(block), 0);
    memset(block, (char)(turn | 1), iot_room(block));
    if ((block = atomic_exchange(&slots[turn % SLOTS], block)))
        damaged += !block[0] || !is_filled(block, iot_room(block), block[0]);
    iot_free(block);
}

static void *exchange_many(void *unused)
{
    for (unsigned turn = 0; turn < TURNS || !enough; turn++)
        exchange(turn);
    return unused;
}

static void exchange_in_handler(int signal)
{
    static atomic_uint turn;
    exchange(atomic_fetch_add(&turn, (unsigned)signal + 1));
}

static bool child_can_allocate(void)
{
    pid_t child = fork();
    if (child == 0) {
        for (unsigned turn = 0; turn < 100; turn++)
            exchange(turn);
        _exit(damaged != 0);
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void check_sharing(void)
{
    sigaction(SIGALRM,
              &(struct sigaction){.sa_handler = exchange_in_handler, .sa_flags = SA_RESTART}, NULL);
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, exchange_many, NULL);
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm, NULL);
    size_t before = mapped_kb();
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    int children = 0;
    for (int i = 0; i < FORKS; i++)
        children += child_can_allocate();
    size_t after = mapped_kb();
    enough = true;
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    is_int(damaged, 0, "threads and signal handlers free each other's blocks, and share none");
    is_int(children, FORKS, "a child that is forked meanwhile can allocate");
    ok(after < before + 2048, "freed blocks are used again: %zu to %zu kB", before, after);
}

static void check_returning(void)
{
    size_t before = mapped_kb();
    for (int i = 0; i < 100; i++) {
        struct iot_text text = {0};
        while (text.length < 1000000)
            iot_text_put(&text, "a line of some text\n");
        iot_text_free(&text);
    }
    ok(mapped_kb() <= before + 64, "a large text leaves nothing behind");
}

/* Of an odd size, and with its place before the sort. */
struct element {
    unsigned char key, place[2], rest[8];
};

static int by_key(const void *left, const void *right)
{
    return *(const unsigned char *)left - *(const unsigned char *)right;
}

static int by_all(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct element));
}

static int always_after(const void *left, const void *right)
{
    return left != right;
}

static void check_sort(void)
{
    static struct element list[LONGEST];
    static struct element expected[LONGEST];
    uint32_t chance = 1;
    int wrong = 0;
    for (size_t count = 0; count < LONGEST; count += 1 + count / 50) {
        for (size_t i = 0; i < count; i++) {
            chance = chance * 1664525 + 1013904223;
            unsigned char key = (unsigned char)((chance >> 16) % (1 + count % 200));
            expected[i] = list[i] = (struct element){
                key, {(unsigned char)(i >> 8), (unsigned char)i}, {[7] = (unsigned char)chance}};
        }
        iot_sort(list, count, sizeof *list, by_key);
        qsort(expected, count, sizeof *list, by_all);
        wrong += memcmp(list, expected, count * sizeof *list) != 0;
        iot_sort(list, count, sizeof *list, always_after);
        qsort(list, count, sizeof *list, by_all);
        wrong += memcmp(list, expected, count * sizeof *list) != 0;
    }
    is_int(wrong, 0, "sorting keeps equals in order, and loses nothing to a senseless comparison");
}

int main(void)
{
    check_sizes();
    check_sort();
    if (IOT_SANITIZED) {
        skip("threads, signals and forks", "a sanitizer's heap stands in");
    } else {
        check_returning();
        check_sharing();
    }
    return done_testing();
}
