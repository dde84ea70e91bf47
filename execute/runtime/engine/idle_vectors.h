/* Arithmetic and comparisons on LANES numbers, two in each instruction. */
#pragma once

#include "execute/runtime/engine/idle_block.h"

#include <float.h>

typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef Mask PairOfMasks __attribute__((vector_size(16)));

/* The mask of the lanes on which `test` holds, where `x` and `y` are those of `a` and `b`. */
#define WHERE(a, b, test)                                                                          \
    ({                                                                                             \
        PairOfMasks found = {0, 0}, bits = {1, 2};                                                 \
        _Pragma("GCC unroll 4") for (int i = 0; i < LANES / 2; i++, bits <<= 2)                    \
        {                                                                                          \
            Pair x = ((const Pair *)(a))[i], y = ((const Pair *)(b))[i];                           \
            found |= (PairOfMasks)(test)&bits;                                                     \
        }                                                                                          \
        found[0] | found[1];                                                                       \
    })

static inline void vector_fill(double *values, double value)
{
    for (int i = 0; i < LANES / 2; i++)
        ((Pair *)values)[i] = (Pair){value, value};
}

/* `op` is one of the six that compare numbers. */
static inline Mask vector_compare(NodeType op, const double *a, const double *b)
{
    const double *low = op == AST_Gt || op == AST_GtE ? b : a, *high = low == a ? b : a;
    if (op == AST_Eq || op == AST_NotEq)
        return WHERE(a, b, x == y) ^ (op == AST_Eq ? 0 : ~(Mask)0);
    return op == AST_Lt || op == AST_Gt ? WHERE(low, high, x < y) : WHERE(low, high, x <= y);
}

static inline Mask vector_is_true(const double *values)
{
    static const double ZEROS[LANES];
    return vector_compare(AST_NotEq, values, ZEROS);
}

/* Returns the lanes whose result is a usual number: not 0, tiny, huge or NaN. */
static inline Mask vector_calculate(NodeType op, const double *a, const double *b, double *result)
{
    if (op < AST_Add || op > AST_Div) {
        vector_fill(result, 0);
        return 0;
    }
    for (int i = 0; i < LANES / 2; i++) {
        Pair x = ((const Pair *)a)[i], y = ((const Pair *)b)[i];
        ((Pair *)result)[i] = op == AST_Add    ? x + y
                              : op == AST_Sub  ? x - y
                              : op == AST_Mult ? x * y
                                               : x / y;
    }
    return WHERE(result, result, x * y >= DBL_MIN) & WHERE(result, result, x * y < 0x1p104);
}
