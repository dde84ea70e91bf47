/* The gate: decides from its text alone whether a strategy may run. It refuses what it does not
 * know, and what it cannot read. */
#pragma once

#include "base/file.h"
#include "base/json.h"

/* Longer code gets a failing verdict without being parsed. */
#define GATE_MAX_BYTES (256 * KIB)

typedef struct Verdict Verdict;

/* Never returns NULL. `code` may hold any bytes. Free with verdict_free(). */
Verdict *gate_check(const char *code, gsize length);

/* The same, and sets `*tree` to the code's, or to NULL if it cannot be read. Free that with
 * tree_free(). */
typedef struct Tree Tree;
Verdict *gate_check_and_keep(const char *code, gsize length, Tree **tree);

/* True unless a finding is of high or medium severity. */
bool verdict_passes(const Verdict *verdict);

/* Returns {"verdict", "findings", "capabilities"}. Findings are in source order, with lines and
 * columns counted from 1. Capabilities are plain sentences. The caller frees it. */
json_t *verdict_to_json(const Verdict *verdict);

void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)

/* Returns what the gate allows, written from its tables for a model's prompt. Free with g_free().
 */
char *gate_describe_allowlist(void);
