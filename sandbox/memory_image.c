#include "sandbox/memory_image.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#define PAGE ((gsize)4096)
#define MOST_MAPPED (1024 * MIB)
#define MOST_SAVED (256 * MIB)
#define MOST_PAGES (MOST_MAPPED / PAGE)

/* Of a page's entry in /proc/PID/pagemap. */
#define IS_PRESENT (1ULL << 63)
#define IS_SWAPPED (1ULL << 62)
#define IS_OF_A_FILE (1ULL << 61)
#define IS_UNSHARED (1ULL << 56)

/* Counted from the state, in /proc/PID/stat. */
#define FIELD_THREADS 17
#define FIELD_SIZE 20

typedef struct {
    guint64 start;
    gsize first, count; /* of the image's pages */
} Region;

struct MemoryImage {
    pid_t process;
    Fd stat, maps, pagemap, memory;
    guint64 size; /* of all its mappings */
    GArray *regions;
    gsize page_count, saved_count;
    char *pages; /* those that were not saved are zeros, as they were in the process */
    guint64 entries[MOST_PAGES];
    bool is_own[MOST_PAGES];
};

static Fd open_file(pid_t process, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", process, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

/* The kernel may then share a page that was written, and so hide that it was. */
static bool merges_pages(void)
{
    g_autofree char *text = NULL;
    return g_file_get_contents("/sys/kernel/mm/ksm/run", &text, NULL, NULL) && text[0] == '1';
}

MemoryImage *memory_image_open(pid_t process)
{
    if (sysconf(_SC_PAGESIZE) != PAGE || merges_pages())
        return NULL;
    MemoryImage *image = g_new0(MemoryImage, 1);
    image->process = process;
    image->stat = open_file(process, "stat");
    image->maps = open_file(process, "maps");
    image->pagemap = open_file(process, "pagemap");
    image->memory = open_file(process, "mem");
    image->regions = g_array_new(FALSE, FALSE, sizeof(Region));
    image->pages = mmap(NULL, MOST_MAPPED, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (image->stat >= 0 && image->maps >= 0 && image->pagemap >= 0 && image->memory >= 0 &&
        image->pages != MAP_FAILED)
        return image;
    memory_image_free(image);
    return NULL;
}

/* A stack grows without a system call. Returns 0 unless it has one thread, which is stopped. */
static guint64 read_size(const MemoryImage *image)
{
    char text[1024] = {0};
    const char *name_end =
        pread(image->stat, text, sizeof text - 1, 0) > 0 ? strrchr(text, ')') : NULL;
    g_auto(GStrv) fields = g_strsplit(name_end ? name_end + 2 : "", " ", -1);
    bool is_still = g_strv_length(fields) > FIELD_SIZE && g_str_equal(fields[0], "t") &&
                    g_str_equal(fields[FIELD_THREADS], "1");
    return is_still ? g_ascii_strtoull(fields[FIELD_SIZE], NULL, 10) : 0;
}

static bool read_exactly(Fd fd, void *data, gsize size, guint64 offset)
{
    return pread(fd, data, size, (off_t)offset) == (gssize)size;
}

/* A page that was written is the process's alone, since it cannot fork. It counts from then on,
 * even if the kernel drops it. */
static bool find_own_pages(MemoryImage *image, const Region *region)
{
    guint64 *entries = image->entries + region->first;
    if (!read_exactly(image->pagemap, entries, region->count * sizeof *entries,
                      region->start / PAGE * sizeof *entries))
        return false;
    for (gsize i = 0; i < region->count; i++)
        image->is_own[region->first + i] |=
            (entries[i] & IS_SWAPPED) || (entries[i] & (IS_UNSHARED | IS_OF_A_FILE)) == IS_UNSHARED;
    return true;
}

/* Reading with process_vm_readv() would unshare the pages. */
static bool save_region(MemoryImage *image, const Region *region, bool is_of_a_file)
{
    if (!find_own_pages(image, region))
        return false;
    const guint64 *entries = image->entries + region->first;
    for (gsize from = 0, to = 0; from < region->count; from = ++to) {
        while (to < region->count && (is_of_a_file || entries[to] & (IS_PRESENT | IS_SWAPPED)))
            to++;
        image->saved_count += to - from;
        if (to > from && (image->saved_count > MOST_SAVED / PAGE ||
                          !read_exactly(image->memory, image->pages + (region->first + from) * PAGE,
                                        (to - from) * PAGE, region->start + from * PAGE)))
            return false;
    }
    return true;
}

/* `line` is "START-END rw-p OFFSET DEVICE INODE NAME". */
static bool save_mapping(MemoryImage *image, const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, " ", 6);
    if (g_strv_length(fields) < 5 || strlen(fields[1]) != 4)
        return false;
    if (fields[1][1] != 'w')
        return true;
    char *dash;
    Region region = {g_ascii_strtoull(line, &dash, 16), .first = image->page_count};
    region.count = (g_ascii_strtoull(dash + 1, NULL, 16) - region.start) / PAGE;
    if (fields[1][3] != 'p' || region.count > MOST_PAGES - image->page_count ||
        !save_region(image, &region, !g_str_equal(fields[4], "0")))
        return false;
    image->page_count += region.count;

    GArray *regions = image->regions;
    Region *last = regions->len ? &g_array_index(regions, Region, regions->len - 1) : NULL;
    if (last && last->start + last->count * PAGE == region.start)
        last->count += region.count;
    else
        g_array_append_val(regions, region);
    return true;
}

bool memory_image_save(MemoryImage *image)
{
    image->size = read_size(image);
    FILE *maps = image->size ? fdopen(image->maps, "r") : NULL;
    if (!maps)
        return false;
    image->maps = -1;
    char *line = NULL;
    bool ok = true;
    for (size_t room = 0; ok && getline(&line, &room, maps) > 0;)
        ok = save_mapping(image, line);
    free(line);
    ok = ok && !ferror(maps);
    return fclose(maps) == 0 && ok;
}

typedef struct {
    struct iovec from[IOV_MAX], to[IOV_MAX];
    gsize count, size;
} Copies;

static bool copy_all(const MemoryImage *image, Copies *copies)
{
    bool ok = process_vm_writev(image->process, copies->from, copies->count, copies->to,
                                copies->count, 0) == (gssize)copies->size;
    copies->count = copies->size = 0;
    return ok;
}

static bool restore_region(MemoryImage *image, const Region *region, Copies *copies)
{
    if (!find_own_pages(image, region))
        return false;
    const bool *is_own = image->is_own + region->first;
    for (gsize from = 0, to = 0; from < region->count; from = ++to) {
        while (to < region->count && is_own[to])
            to++;
        if (to == from)
            continue;
        gsize size = (to - from) * PAGE;
        void *address = (void *)(region->start + from * PAGE); /* NOLINT: not of this process */
        copies->from[copies->count] =
            (struct iovec){image->pages + (region->first + from) * PAGE, size};
        copies->to[copies->count++] = (struct iovec){address, size};
        copies->size += size;
        if (copies->count == IOV_MAX && !copy_all(image, copies))
            return false;
    }
    return true;
}

bool memory_image_restore(MemoryImage *image)
{
    g_autofree Copies *copies = g_new0(Copies, 1);
    bool ok = read_size(image) == image->size;
    for (guint i = 0; ok && i < image->regions->len; i++)
        ok = restore_region(image, &g_array_index(image->regions, Region, i), copies);
    return ok && copy_all(image, copies);
}

void memory_image_free(MemoryImage *image)
{
    fd_clear(&image->stat);
    fd_clear(&image->maps);
    fd_clear(&image->pagemap);
    fd_clear(&image->memory);
    g_array_unref(image->regions);
    if (image->pages != MAP_FAILED)
        munmap(image->pages, MOST_MAPPED);
    g_free(image);
}
