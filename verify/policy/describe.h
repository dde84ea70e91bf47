/* The allowlist in words. */
#pragma once

/* Returns what the gate allows, written from its tables for a model's prompt. Free with g_free().
 */
char *gate_describe_allowlist(void);
