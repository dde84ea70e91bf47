/* A loop over the pointers of a GPtrArray. It declares `item`, and counts in item_index. */
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared
#define FOR_EACH_POINTER(Type, item, array)                                                        \
    for (guint item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                    \
        for (Type * item;                                                                          \
             item##_index < (array)->len && (item = (array)->pdata[item##_index], true);           \
             item##_index++)
// NOLINTEND(bugprone-macro-parentheses)
