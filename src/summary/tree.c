/* Collective operations along a binomial tree. */
#include "summary/tree.h"

#include "core/clock.h"
#include "core/warn.h"

enum { PIECE_SIZE = 16 * 1024, PINGS = 5 };

/* A rank's children are it plus each power of two below this, and its parent is it less this. */
static int64_t reach(const struct iot_peers *peers)
{
    if (peers->rank > 0)
        return peers->rank & -peers->rank;
    int64_t power = 1;
    while (power < peers->size)
        power *= 2;
    return power;
}

static int parent(const struct iot_peers *peers)
{
    return peers->rank - (int)reach(peers);
}

static size_t next_piece(uint64_t length, uint64_t done)
{
    return length - done < PIECE_SIZE ? (size_t)(length - done) : PIECE_SIZE;
}

static void send_text(struct iot_peers *peers, int to, const struct iot_text *text)
{
    uint64_t length = text->failed ? 0 : text->length;
    bool sent = peers->send(peers, to, &length, sizeof length);
    for (uint64_t done = 0; sent && done < length; done += PIECE_SIZE)
        sent = peers->send(peers, to, text->data + done, next_piece(length, done));
}

/* Pieces arrive on the stack, so the sender is not left waiting when `text` cannot grow. */
static void receive_text(struct iot_peers *peers, int from, struct iot_text *text)
{
    char piece[PIECE_SIZE];
    uint64_t length = 0;
    bool received = peers->receive(peers, from, &length, sizeof length);
    for (uint64_t done = 0; received && done < length; done += PIECE_SIZE) {
        received = peers->receive(peers, from, piece, next_piece(length, done));
        iot_text_add(text, piece, next_piece(length, done));
    }
    if (text->failed)
        iot_warn_memory("the summary leaves out some ranks");
    if (text->failed || !received)
        iot_text_free(text);
}

void iot_tree_concatenate(struct iot_text *out, const struct iot_text *lower,
                          const struct iot_text *higher, const void *data)
{
    (void)data;
    iot_text_add(out, lower->data, lower->length);
    iot_text_add(out, higher->data, higher->length);
}

void iot_tree_keep_lowest(struct iot_text *out, const struct iot_text *lower,
                          const struct iot_text *higher, const void *data)
{
    (void)data;
    const struct iot_text *kept = lower->length ? lower : higher;
    iot_text_add(out, kept->data, kept->length);
}

void iot_tree_reduce(struct iot_peers *peers, struct iot_text *value, iot_merge_fn *merge,
                     const void *data)
{
    if (value->failed) {
        iot_warn_memory("the summary leaves out this rank");
        iot_text_free(value);
    }
    if (!peers)
        return;
    for (int64_t step = 1; step < reach(peers) && peers->rank + step < peers->size; step *= 2) {
        struct iot_text higher = {0};
        struct iot_text both = {0};
        receive_text(peers, peers->rank + (int)step, &higher);
        merge(&both, value, &higher, data);
        iot_text_free(&higher);
        if (both.failed) {
            iot_warn_memory("the summary leaves out some ranks");
            iot_text_free(&both);
        } else {
            iot_text_free(value);
            *value = both;
        }
    }
    if (peers->rank > 0)
        send_text(peers, parent(peers), value);
}

void iot_tree_broadcast(struct iot_peers *peers, void *data, size_t size)
{
    if (!peers)
        return;
    if (peers->rank > 0)
        peers->receive(peers, parent(peers), data, size);
    for (int64_t step = reach(peers) / 2; step > 0; step /= 2)
        if (peers->rank + step < peers->size)
            peers->send(peers, peers->rank + (int)step, data, size);
}

void iot_tree_broadcast_text(struct iot_peers *peers, struct iot_text *value)
{
    if (!peers)
        return;
    if (peers->rank > 0 || value->failed)
        iot_text_free(value);
    char piece[PIECE_SIZE];
    uint64_t length = value->length;
    iot_tree_broadcast(peers, &length, sizeof length);
    for (uint64_t done = 0; done < length; done += PIECE_SIZE) {
        iot_tree_broadcast(peers, peers->rank > 0 ? piece : value->data + done,
                           next_piece(length, done));
        if (peers->rank > 0)
            iot_text_add(value, piece, next_piece(length, done));
    }
    if (value->failed)
        iot_text_free(value);
}

void iot_tree_withdraw(struct iot_peers *peers)
{
    if (peers->rank > 0)
        peers->send(peers, parent(peers), "", 0);
    for (int64_t step = 1; step < reach(peers) && peers->rank + step < peers->size; step *= 2)
        peers->send(peers, peers->rank + (int)step, "", 0);
}

/* One that has withdrawn is missing from the count, and leaves it at 0 for the ranks below it. */
struct iot_roll iot_tree_call_roll(struct iot_peers *peers, bool flag)
{
    struct iot_roll roll = {1, flag};
    for (int64_t step = 1; step < reach(peers) && peers->rank + step < peers->size; step *= 2) {
        struct iot_roll more = {0};
        peers->receive(peers, peers->rank + (int)step, &more, sizeof more);
        roll = (struct iot_roll){roll.present + more.present, roll.flagged + more.flagged};
    }
    if (peers->rank > 0) {
        peers->send(peers, parent(peers), &roll, sizeof roll);
        roll = (struct iot_roll){0};
    }
    iot_tree_broadcast(peers, &roll, sizeof roll);
    return roll;
}

static int64_t unix_time(void)
{
    return (int64_t)iot_clock_anchor(iot_clock_now()).ns;
}

/* The parent answers each ping with its own time and offset. It read its clock somewhere within the
 * round trip, so the quickest trip bounds the error; and a difference within that bound is no
 * evidence of any, which keeps ranks that share a clock at exactly the same offset. */
static int64_t ask_offset(struct iot_peers *peers)
{
    int64_t quickest = INT64_MAX;
    int64_t offset = 0;
    for (int ping = 0; ping < PINGS; ping++) {
        int64_t answer[2] = {0};
        int64_t sent = unix_time();
        if (!peers->send(peers, parent(peers), &ping, sizeof ping) ||
            !peers->receive(peers, parent(peers), answer, sizeof answer))
            return 0;
        int64_t received = unix_time();
        if (received - sent < quickest) {
            quickest = received - sent;
            bool differs = answer[0] < sent - 1000 || answer[0] > received + 1000;
            offset = answer[1] + (differs ? sent + quickest / 2 - answer[0] : 0);
        }
    }
    return offset;
}

static void tell_offset(struct iot_peers *peers, int child, int64_t offset)
{
    int ping = 0;
    for (int i = 0; i < PINGS && peers->receive(peers, child, &ping, sizeof ping); i++) {
        int64_t answer[2] = {unix_time(), offset};
        peers->send(peers, child, answer, sizeof answer);
    }
}

int64_t iot_tree_clock_offset(struct iot_peers *peers)
{
    if (!peers)
        return 0;
    int64_t offset = peers->rank > 0 ? ask_offset(peers) : 0;
    for (int64_t step = reach(peers) / 2; step > 0; step /= 2)
        if (peers->rank + step < peers->size)
            tell_offset(peers, peers->rank + (int)step, offset);
    return offset;
}
