/* cmocka, with the headers that it needs first, and a few assertions for rbi's types. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "base/text.h"

/* Starts a test function. */
#define TEST(name) static void name(void **state G_GNUC_UNUSED)

static inline void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
        _fail(file, line);
    }
}

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* Checks the code and the message of a GError, then clears it. */
#define assert_error(error, expected_code, part)                                                   \
    do {                                                                                           \
        assert_true(g_error_matches(error, RBI_ERROR, expected_code));                             \
        g_autofree char *shown_text = text_clean((error) ? (error)->message : "", -1);             \
        assert_contains(shown_text, part);                                                         \
        g_clear_error(&(error));                                                                   \
    } while (0)

/* Returns a string literal as bytes, NULs included. */
#define BYTES(literal) g_bytes_new_static(literal, sizeof(literal) - 1)
