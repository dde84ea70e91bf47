/* Which of a bar's numbers is which, where no name says so: the high is the largest in every row,
 * and the open lies nearer to the close before it. */
#pragma once

#include "market/files/header.h"

/* Puts right the names that were made up for a file without a header, as for Coinbase's low, high,
 * open, close. Returns false if its columns are no bars in any order. */
bool price_order_settle(Header *header, Rows *rows);

/* Where only the open and the close have known names, finds the high and the low in `roles`, if
 * one column fits each. Returns whether it did. */
bool price_order_find_range(Roles *roles, const Header *header, Rows *rows);
