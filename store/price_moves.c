#include "store/price_moves.h"

#include <string.h>

/* Unrelated prices share 20 moves once in a million times. Two stock indices differ in about one
 * move of seven, and two sources of one instrument in far fewer than one of 20. */
#define FEWEST_SHARED 20
#define MOVES_PER_MISS 20

#define NO_MOVE '.'

bool moves_agree(const char *first, const char *second)
{
    char *a, *b;
    gint64 start_a = g_ascii_strtoll(first, &a, 10), start_b = g_ascii_strtoll(second, &b, 10);
    a += strnlen(a, (gsize)MAX(start_b - start_a, 0) + 1);
    b += strnlen(b, (gsize)MAX(start_a - start_b, 0) + 1);
    gsize shared = 0, missed = 0;
    for (; *a && *b; a++, b++) {
        bool is_shared = *a != NO_MOVE && *b != NO_MOVE;
        shared += is_shared;
        missed += is_shared && *a != *b;
    }
    return shared >= FEWEST_SHARED + MOVES_PER_MISS * missed;
}
