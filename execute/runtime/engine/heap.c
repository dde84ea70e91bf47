#include "execute/runtime/engine/heap.h"

#include "execute/runtime/engine/python.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)
#define RESERVE (8 * HUGE_PAGE)
#define PARENTS_SHARE ((size_t)64 << 10) /* before the first huge page */

/* As in CPython's allocator. */
#define LARGEST_SMALL_OBJECT 512
#define SIZE_STEP 16

static PyObjectArenaAllocator arenas;
static char *first_new_arena;
static size_t arena_size;

static void *note_arena(void *context, size_t size)
{
    char *arena = arenas.alloc(context, size);
    if (!first_new_arena) {
        first_new_arena = arena;
        arena_size = size;
    }
    return arena;
}

/* CPython turns to a new arena only when the old ones have no room for that size. */
static void fill_pools(void)
{
    PyObject_GetArenaAllocator(&arenas);
    PyObject_SetArenaAllocator(&(PyObjectArenaAllocator){arenas.ctx, note_arena, arenas.free});
    for (size_t size = LARGEST_SMALL_OBJECT; size > 0; size -= SIZE_STEP)
        for (size_t filled = 0; filled < RESERVE; filled += size) {
            char *block = PyObject_Malloc(size);
            if (!block || (size_t)(block - first_new_arena) < arena_size)
                break;
        }
    PyObject_SetArenaAllocator(&arenas);
}

/* malloc() turns to the top of the heap only when no gap is large enough. */
static void fill_gaps(void)
{
    const char *top = (char *)sbrk(0) - mallinfo2().keepcost;
    for (size_t size = HUGE_PAGE; size > LARGEST_SMALL_OBJECT; size /= 2)
        for (size_t filled = 0; filled < RESERVE; filled += size) {
            char *block = malloc(size);
            if (!block || block >= top) {
                free(block);
                break;
            }
        }
}

/* The parent writes only to the start of it, so each child gets zeroed pages of its own. */
static void reserve_huge_pages(void)
{
    char *top = (char *)sbrk(0) - mallinfo2().keepcost;
    static void *volatile padding, *volatile reserve;
    padding = malloc(HUGE_PAGE - (uintptr_t)top % HUGE_PAGE + HUGE_PAGE - PARENTS_SHARE);
    reserve = malloc(RESERVE);
    char *start = reserve;
    if (padding && start)
        madvise(start + (HUGE_PAGE - (uintptr_t)start % HUGE_PAGE), RESERVE - HUGE_PAGE,
                MADV_HUGEPAGE);
    free(reserve);
}

void heap_tidy(void)
{
    mallopt(M_MMAP_THRESHOLD, 2 * RESERVE);
    mallopt(M_TRIM_THRESHOLD, 4 * RESERVE);
    fill_pools();
    fill_gaps();
    reserve_huge_pages();
}
