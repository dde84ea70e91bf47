/* What the fuzz targets share.
 *
 * A target is fuzz_NAME.c with one FUZZ(NAME), seeds in inputs/NAME/ and words in words/NAME.dict;
 * the build finds all three. `make fuzz-NAME FUZZ_SECONDS=900` needs clang and libclang-rt-dev.
 *
 * A crash, a leak, a GLib warning, a broken invariant or an input that takes 10 s is a finding, and
 * is saved in build/fuzz/NAME/. Run it again with `G_SLICE=always-malloc build/fuzz/NAME/fuzzer
 * FILE`, and shrink it with -minimize_crash=1 -runs=20000. After the fix, copy it to inputs/NAME/,
 * which `make test` replays. */
#pragma once

#include <string.h>

#include "base/file.h"
#include "base/warnings.h"
#include "market/bars.h"

typedef struct {
    const char *name;
    void (*run)(GBytes *input); /* a NUL follows the input, as it does a file's bytes */
} Target;

/* Starts a target's function, and adds it to those of the program. */
#define FUZZ(name)                                                                                 \
    static void run(GBytes *input);                                                                \
    __attribute__((constructor)) static void add(void)                                             \
    {                                                                                              \
        target_add((Target){#name, run});                                                          \
    }                                                                                              \
    static void run(GBytes *input)

void target_add(Target target);

/* NULL past the last. */
const Target *target_at(gsize index);

/* RBI_HOME is then a scratch folder, which lasts until the program ends. */
void target_run(const Target *target, const void *data, gsize size);

/* Returns the first line, with which a target chooses its options, and sets `*rest` to what follows
 * it. Free them with g_free() and g_bytes_unref(). */
char *input_split(GBytes *input, GBytes **rest);

/* The size of the piece at `offset`, from 1 to 32 bytes. It is the same on each run of an input. */
gsize input_piece(GBytes *input, gsize offset);

/* An invariant. Breaking one aborts, as a sanitizer does. */
#define require(condition)                                                                         \
    ((condition) ? (void)0 : invariant_broken(#condition, __FILE__, __LINE__))
G_GNUC_NORETURN void invariant_broken(const char *condition, const char *file, int line);

/* There is an error, which gives a next step on its second line, exactly if the call failed. */
void require_explained(bool succeeded, const GError *error);

/* Valid UTF-8, with nothing that could steer a terminal. */
void require_clean(const char *text);

void require_warnings(const Warnings *warnings);

/* The bars rise in time, and survive a snapshot. */
void require_bars(const Bars *bars);
