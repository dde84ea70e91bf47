/* A run's directory, RBI_HOME/runs/ID, and its manifest. docs/reference/commands.md lists what they
 * hold. */
#pragma once

#include "pipeline/run/manifest.h"

#define FILE_MANIFEST "manifest.json"

typedef enum {
    RUN_READ,
    RUN_WRITE, /* holds the run's lock until run_free() */
} RunAccess;

/* The directory that a run with this ID has, or would have. Free with g_free(). */
char *run_path(const char *id);

/* Returns the names in RBI_HOME/runs, whether or not each is a run. Free with g_strfreev(). */
GStrv run_list_directories(GError **error);

/* For a caller that must note a run's ID before the run exists. Free with g_free(). */
char *run_unused_id(void);

/* Makes a new run, locked. `id` is NULL, or from run_unused_id(). Free with run_free(). */
Run *run_create(const char *id, GError **error);

/* Free with run_free(). */
Run *run_open(const char *id, RunAccess access, GError **error);

void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* Removes the directory, even one with a damaged manifest. `*found` says whether it was there. */
bool run_remove(const char *id, bool *found, GError **error);

/* A directory has none if its run was stopped before it began, or while it was deleted. */
bool run_has_manifest(const char *id);

/* Sets the error for an ID that names no run, and returns false. */
bool run_not_found(const char *id, GError **error);

/* Whether some process is working on the run. */
bool run_is_active(const Run *run);

/* Returns once none is, or after `patience`. */
void run_wait_until_idle(const char *id, GTimeSpan patience);

/* Sets its status, and why it stopped. Without a `stage`, it has not, and is not cancelled. */
void run_set_status(Run *run, RunStatus status, const char *stage, const char *message);

/* Call it, or run_write(), after a change to `run`. */
bool run_save(Run *run, GError **error);

/* Adds those of `warnings` that the run does not have yet, since a stage may run twice. */
void run_add_warnings(Run *run, const json_t *warnings);

/* Writes a file with any secret masked, and saves the manifest with the file's hash. */
bool run_write(Run *run, const char *name, GBytes *bytes, GError **error);
bool run_write_text(Run *run, const char *name, const char *text, GError **error);
bool run_write_json(Run *run, const char *name, const json_t *document, GError **error);

/* Writes a file that is new to the manifest, and lists it there for the next run_save(). So several
 * files can become part of the run at once. */
bool run_place(Run *run, const char *name, GBytes *bytes, GError **error);

/* Whether the file is in the manifest and on the disk. */
bool run_has(const Run *run, const char *name);

/* The file's hash in the manifest, or NULL. */
const char *run_hash(const Run *run, const char *name);

/* Both fail if the file no longer has the manifest's hash. A NUL follows the bytes. The caller
 * frees the result. */
GBytes *run_read(const Run *run, const char *name, GError **error);
json_t *run_read_json(const Run *run, const char *name, GError **error);

/* Returns the time now, as the manifest gives times. */
char *run_time_text(void);
json_t *run_time_now(void);
