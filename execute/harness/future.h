/* What takes the place of the bars that a look-ahead check hides. */
#pragma once

typedef enum {
    FUTURE_NONE,
    FUTURE_MIRRORED, /* each rise is a fall */
    FUTURE_FLAT,
    FUTURE_BOOM, /* at once, and more steeply than any real bar rises */
    FUTURE_CRASH,
    FUTURE_DELISTED, /* half of a universe ends at once */
} Future;
