/* Masks configured secrets in whatever is shown or stored. */
#pragma once

#include <glib.h>

/* Registers `secret`, which may be NULL. One that is very short, a number or a short word is a
 * placeholder, such as "ollama", and masking it would damage ordinary text and rbi's own files. */
void secrets_add(const char *secret);

/* Overwrites every secret in `data` with asterisks. The size stays, so binary files stay valid. */
void secrets_mask(char *data, gsize size);

/* Returns `bytes` with every secret masked. A NUL follows it. Free with g_bytes_unref(). */
GBytes *secrets_masked(GBytes *bytes);
