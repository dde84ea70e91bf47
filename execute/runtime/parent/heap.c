#include <Python.h>

#include "execute/runtime/parent/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)
#define GATHERED (32 * HUGE_PAGE) /* the usual imports take about 24 */
#define RESERVE (16 * HUGE_PAGE)  /* for a child */

/* By nearly every child. In a virtual machine, a huge page that has long been free can take
 * milliseconds to get, so more would often cost more than they save. */
#define ALWAYS_USED (2 * HUGE_PAGE)

#define MOST_MAPPINGS 65536 /* as is glibc's default */

/* As in CPython's allocator. */
#define LARGEST_SMALL_OBJECT 512
#define SIZE_STEP 16

static PyObjectArenaAllocator mapped;
static char *heap_start, *newest_arena;
static size_t arena_size;

static char *heap_top(void)
{
    return (char *)sbrk(0) - mallinfo2().keepcost;
}

static int is_in_heap(const char *block)
{
    return block >= heap_start && block < (char *)sbrk(0);
}

static void *take_arena(void *context, size_t size)
{
    char *arena = malloc(size);
    if (!is_in_heap(arena)) {
        free(arena);
        arena = mapped.alloc(context, size);
    }
    arena_size = size;
    return newest_arena = arena;
}

static void return_arena(void *context, void *arena, size_t size)
{
    if (is_in_heap(arena))
        free(arena);
    else
        mapped.free(context, arena, size);
}

/* Leaves that much room at the top, in pages that nobody has touched. The first are huge. */
static void reserve(size_t size, size_t huge)
{
    static void *volatile block;
    size_t room = mallinfo2().keepcost;
    mallopt(M_TRIM_THRESHOLD, (int)(size + GATHERED));
    mallopt(M_TOP_PAD, (int)(size - Py_MIN(room, size)));
    mallopt(M_MMAP_MAX, 0);
    if (room < size)
        free(block = malloc(room + 1));
    mallopt(M_MMAP_MAX, MOST_MAPPINGS);
    mallopt(M_TOP_PAD, (int)HUGE_PAGE);
    char *start = heap_top() + HUGE_PAGE - (uintptr_t)heap_top() % HUGE_PAGE, *end = sbrk(0);
    if (start >= end)
        return;
    madvise(start, end - start, MADV_DONTNEED);
    madvise(start, end - start, MADV_NOHUGEPAGE);
    madvise(start, Py_MIN(huge, (size_t)(end - start)), MADV_HUGEPAGE);
}

void heap_gather(void)
{
    mallopt(M_MMAP_THRESHOLD, RESERVE);
    heap_start = heap_top();
    reserve(GATHERED, GATHERED);
    PyObject_GetArenaAllocator(&mapped);
    PyObject_SetArenaAllocator(&(PyObjectArenaAllocator){mapped.ctx, take_arena, return_arena});
}

/* CPython turns to a new arena only when the old ones have no room for that size. */
static void fill_pools(void)
{
    const char *last = newest_arena;
    for (size_t size = LARGEST_SMALL_OBJECT; size > 0; size -= SIZE_STEP)
        for (size_t filled = 0; filled < RESERVE; filled += size) {
            char *block = PyObject_Malloc(size);
            if (!block || (newest_arena != last && (size_t)(block - newest_arena) < arena_size))
                break;
        }
}

/* malloc() turns to the top of the heap only when no gap is large enough. */
static void fill_gaps(void)
{
    const char *top = heap_top();
    for (size_t size = HUGE_PAGE; size > LARGEST_SMALL_OBJECT; size /= 2)
        for (size_t filled = 0; filled < RESERVE; filled += size) {
            char *block = malloc(size);
            if (!block || block >= top) {
                free(block);
                break;
            }
        }
}

void heap_tidy(void)
{
    static void *volatile padding;
    fill_pools();
    fill_gaps();
    padding = malloc(HUGE_PAGE - (uintptr_t)heap_top() % HUGE_PAGE - 1024);
    if (padding)
        reserve(RESERVE, ALWAYS_USED);
}

void heap_prepare_to_rewind(size_t size)
{
    malloc_trim(SIZE_MAX / 2);
    reserve(size, 0);
}
