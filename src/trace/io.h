/* The one way in for I/O that is watched. A back end turns the arguments of a library's calls into
 * items and bytes, and brackets each call with enter and leave; it sees nothing of threads, queues
 * or lines. Like trace/module.h, this is exported but not installed. Any thread may call anything
 * here, at any level, and errno is kept. An item may be NULL, which is what making one gives
 * without memory: nothing is then done with it, and a call on it is not recorded. */
#ifndef IOT_IO_H
#define IOT_IO_H

#include "trace/module.h"

/* A file, or something in one. It never changes, and lives while anyone holds it. */
struct iot_item;

enum iot_access { IOT_TO_READ, IOT_TO_UPDATE, IOT_TO_CREATE };

/* The one record of a growing object that is written through an item. A later one is a new dump. */
struct iot_record_place {
    uint32_t
        axis; /* tells apart the dimensions along which a file grows; 0 if there is no record */
    bool continues; /* this is a further piece of the object's record, and not the first again */
    uint64_t record;
};

/* What an object's path means. Texts are copied. */
struct iot_meaning {
    const char *path; /* in its file; NULL if it has none yet, or that is not known */
    /* Field, species or dataset; or IOT_KIND_ITERATION for a mere container, such as a group,
     * whose time is the dump's. */
    enum iot_kind kind;
    const char *name; /* of a field or species. A dataset is called by its path. */
    const char *part; /* the component or record, or NULL */
    bool in_step;     /* it lies in a dump that the program named */
    uint64_t step;
    struct iot_record_place position;
};

/* For a back end's constructor: the process is watched from now on, and its run begins here. This
 * starts nothing. */
IOT_MODULE_API void iotimes_io_watch(void);

/* These three make an item, which the caller holds, with `size` zeroed bytes for the back end. An
 * object holds its file. A queue is in no file, and only collects what is deferred. */
IOT_MODULE_API struct iot_item *iotimes_io_file(enum iot_api api, const char *path,
                                                enum iot_access access, size_t size);
IOT_MODULE_API struct iot_item *iotimes_io_object(struct iot_item *file,
                                                  const struct iot_meaning *meaning, size_t size);
IOT_MODULE_API struct iot_item *iotimes_io_queue(enum iot_api api, size_t size);

/* What a plain file is to the program. */
enum iot_role {
    IOT_DATA,
    IOT_LOG_FILE, /* it makes no dump */
    IOT_CONSOLE,  /* a log that is left out of the job's figures while it is small */
    IOT_CODE,     /* it is one of the program's modules */
    IOT_NAME,     /* only its name is used, as by stat or mkdir */
    IOT_BENEATH   /* a watched library has opened it, and that library's calls own the bytes */
};

/* Makes a file whose bytes are the data, and which is totalled under its pattern. One that is made
 * inside a watched call is IOT_BENEATH, whatever the `role`. MPI's own files give NULL: those of a
 * thread that is hushed or in MPI, but for the file of an MPI-IO call. */
IOT_MODULE_API struct iot_item *iotimes_io_plain(enum iot_api api, const char *path,
                                                 enum iot_access access, enum iot_role role,
                                                 size_t size);

/* Returns the item. */
IOT_MODULE_API struct iot_item *iotimes_io_hold(struct iot_item *item);
IOT_MODULE_API void iotimes_io_release(struct iot_item *item);

/* The start of every item, for back ends to read. */
struct iot_item_facts {
    void *data;            /* the back end's bytes, aligned to 8 */
    struct iot_item *file; /* itself for a file, NULL for a queue */
    const char *path;      /* or NULL */
};

IOT_INLINE const struct iot_item_facts *iot_item_facts(const struct iot_item *item)
{
    return (const struct iot_item_facts *)item;
}

/* What a program knows an item by. */
struct iot_handle {
    const void *space; /* not NULL; tells apart the libraries, whose ids may be equal */
    uint64_t id;
};

/* The handle takes over the caller's hold, and drops the item that it had. */
IOT_MODULE_API void iotimes_io_bind(struct iot_handle handle, struct iot_item *item);

/* The item or NULL, good while the handle is bound. Finding a known handle again takes no lock. */
IOT_MODULE_API struct iot_item *iotimes_io_find(struct iot_handle handle);
IOT_MODULE_API void iotimes_io_unbind(struct iot_handle handle);

/* Unbinds every handle into `file`, or with NULL every one of the space. It looks at all handles.
 */
IOT_MODULE_API void iotimes_io_unbind_all(const void *space, const struct iot_item *file);

/* How many handles lead to the item's file, or into it. */
IOT_MODULE_API size_t iotimes_io_handles(const struct iot_item *item);

/* An object that had no path turns out to be `named`, which takes over what it has done. This comes
 * after the call that named it has been left. */
IOT_MODULE_API void iotimes_io_named(struct iot_item *unnamed, struct iot_item *named);

/* A call begins that is expected to move `bytes`. Returns its depth, for iotimes_io_leave(), or 0
 * if it is not recorded. The item must be held until then.
 *
 *   op      on a file                        on an object
 *   OPEN    it is opened or created          it is opened
 *   DEFINE                                   it is created or extended
 *   WRITE, READ                              its data
 *   META    attributes, links and the like, written
 *   SYNC    flushed; or a handle is closed   flushed
 *           while others keep it open
 *   CLOSE   it really closes                 a handle is closed
 *
 * Attributes that are read are a READ of 0 bytes on the file. */
IOT_MODULE_API int iotimes_io_enter(enum iot_op op, struct iot_item *item, uint64_t bytes);

enum {
    IOT_FAILED = -1,
    IOT_UNFINISHED = -2,
    IOT_ABSENT = -3, /* an open has found nothing, and that is no loss */
    IOT_VOID = -4    /* it was no call on a file after all, and its time is the program's */
};

/* Ends that call, and any above it that a jump has left open. `result` is the bytes that it moved,
 * or IOT_FAILED. Depth 0 does nothing. */
IOT_MODULE_API void iotimes_io_leave(int depth, int64_t result);

/* Notes that a later call on `holder`, a file or a queue, will move so many bytes of `item`. `op`
 * is WRITE or READ. They are `counted` if a call has had them for its result already. */
IOT_MODULE_API void iotimes_io_defer(struct iot_item *holder, enum iot_op op, struct iot_item *item,
                                     uint64_t bytes, bool counted);

/* The open call of that depth, which moves what was deferred, turns out to have rewritten so many
 * bytes of `item` too. They share its time, and do not count. */
IOT_MODULE_API void iotimes_io_share(int depth, struct iot_item *item, uint64_t bytes);

/* Begins the call that moves what was deferred, and whose time is shared by those bytes. Returns 0
 * if there is nothing. The result for iotimes_io_leave() is 0, IOT_FAILED, or IOT_UNFINISHED to
 * leave it all deferred. */
IOT_MODULE_API int iotimes_io_enter_deferred(enum iot_op op, struct iot_item *holder);

/* The library begins a step of the file, with the next DEFINE or WRITE. From then on the file's
 * rounds are its steps, whatever the pauses. */
IOT_MODULE_API void iotimes_io_step(struct iot_item *file);

/* The file is a folder in which its library has threads of its own. Until it is unclaimed, what
 * they open there lies beneath it. Each of their writes is a call on the file, and is shared by
 * what is deferred on `queue`, which stays so. Their other calls only add to the layers, since the
 * program waits for those in a call of its own. The queue may be NULL; claiming again replaces it.
 */
IOT_MODULE_API void iotimes_io_claim(struct iot_item *file, struct iot_item *queue);
IOT_MODULE_API void iotimes_io_unclaim(struct iot_item *file);

/* A call on a plain file that goes straight to the kernel. Such calls may come from any process,
 * and from signal handlers, so some are only counted: see trace/waking.h. It lies in the wrapper's
 * frame, and starts as {0}. The file need not be held once it has been entered. */
struct iot_leaf {
    uint64_t start; /* may be set from iotimes_io_now(), for a call that is known only afterwards */
    struct iot_fileset *set;
    int depth; /* 0 unless it is recorded */
    uint8_t api, op, role;
    bool reads, inner;
    bool claimed; /* one of a library's own threads makes it */
};

/* For the constructor of their back end. The function is asked before a run is started for them.
 * From now on it is the back end that calls iotimes_module_exit(), after the destructors. A program
 * `may_prepare` if its first files may only be for the job that it will start, or for MPI_Init. */
IOT_MODULE_API void iotimes_io_watch_plain(bool (*has_own_run)(void), bool may_prepare);
IOT_MODULE_API void iotimes_io_enter_leaf(struct iot_leaf *leaf, enum iot_api api, enum iot_op op,
                                          struct iot_item *file, uint64_t bytes);
IOT_MODULE_API void iotimes_io_leave_leaf(struct iot_leaf *leaf, int64_t result);
IOT_MODULE_API uint64_t iotimes_io_now(void);

/* Around the closing of descriptors that may not be the program's. The first call waits until the
 * core's threads have none open but those that they keep. */
IOT_MODULE_API void iotimes_io_closing(bool begins);

/* The start of the calling thread's innermost call if that is of the API, else 0. */
IOT_MODULE_API uint64_t iotimes_io_within(enum iot_api api);

/* The program puts bytes into the file's empty buffer. */
IOT_MODULE_API void iotimes_io_buffer(struct iot_item *file);

/* A plain file, which no other thread knows yet, has turned out to be a regular one of that size.
 * True if iotimes_io_locate() should tell where it really lies. */
IOT_MODULE_API bool iotimes_io_found(struct iot_item *file, uint64_t size);
IOT_MODULE_API void iotimes_io_locate(struct iot_item *file, const char *real_path);

/* So many of its bytes have been mapped into memory, where their use cannot be seen. */
IOT_MODULE_API void iotimes_io_mapped(struct iot_item *file, uint64_t bytes);

/* The bytes that the calling thread's recorded calls have handed to the file system so far. */
IOT_MODULE_API uint64_t iotimes_io_stored(void);

/* A collective call has moved so many bytes of the file. A rank that has `aggregated` stored more
 * than its own in it. */
IOT_MODULE_API void iotimes_io_collective(struct iot_item *file, uint64_t bytes, bool aggregated);

/* Several ranks have just opened the file of the outermost call together. */
IOT_MODULE_API void iotimes_io_open_together(void);

/* Whether to look up a fact about the file's pattern that costs something to find: true once for
 * each pattern and API in a process. */
IOT_MODULE_API bool iotimes_io_is_first(struct iot_item *file, enum iot_api api);

/* Notes such a fact. A later value replaces an earlier one; the lowest rank's is reported. */
IOT_MODULE_API void iotimes_io_describe(struct iot_item *file, const char *key, const char *value);

/* Whether IOTIMES_APIS has that one. This starts nothing. */
IOT_MODULE_API bool iotimes_io_watches(enum iot_api api);

#endif
