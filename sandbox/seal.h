/* The last step of confinement, taken from inside. Needs only libc. */
#pragma once

#include <linux/filter.h>
#include <sys/resource.h>

/* Beside standard input, output and error, a confined child starts with these two. */
#define SANDBOX_RESULT_FD 3
#define SANDBOX_POLICY_FD 4

/* Those five, and a fork server's attachment. */
#define MOST_SENT_FDS 6

/* The first byte on SANDBOX_RESULT_FD. Untrusted input is touched only after it, so it tells a
 * sandbox that could not be built from a child that failed. */
#define SANDBOX_SEALED 'S'

/* A mark of sandbox/rewind.h is a harmless system call, with this, an address and a size. */
#define SANDBOX_MARK_CALL SYS_getppid
#define SANDBOX_MARK 0x6d61726bUL

/* What a fork server sends when a child has ended. */
typedef struct {
    int status;   /* as a shell gives it */
    int is_spent; /* the child touched /tmp, so no other may follow it */
} ForkServerReport;

#define SEAL_LIMITS 6

/* In the filter, this stands for the ID of the process that loads it. No real one is as high. */
#define SEAL_OWN_PID 0x7e1f51d0

typedef struct {
    struct {
        int resource;
        struct rlimit value;
    } limits[SEAL_LIMITS];
    unsigned short filter_length;
    struct sock_filter filter[512];
} SealPolicy;

/* Applies the limits and the system call filter to every thread, for good. Call it once the
 * program's libraries are up, and before it reads untrusted input. Exits if it cannot. */
void sandbox_seal(void);
