/* Dates that stand in columns for the year and the month, or that are months such as 202401. */
#pragma once

#include "market/files/header.h"

/* If the file has such dates, makes `rows` give them as one cell, in a column named as a time. */
void date_parts_join(Header *header, Rows *rows);
