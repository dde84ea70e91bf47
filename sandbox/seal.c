#include "sandbox/seal.h"

#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sandbox/require.h"

void sandbox_seal(void)
{
    SealPolicy policy;
    require(pread(SANDBOX_POLICY_FD, &policy, sizeof policy, 0) == sizeof policy,
            "seal: reading the policy");
    close(SANDBOX_POLICY_FD);

    for (int i = 0; i < SEAL_LIMITS; i++)
        require(setrlimit(policy.limits[i].resource, &policy.limits[i].value) == 0,
                "seal: setting a resource limit");
    /* A core dump would go to the host's crash handler, whatever RLIMIT_CORE says. */
    require(prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) == 0, "seal: turning off core dumps");
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "seal: refusing new privileges");

    for (int i = 0; i < policy.filter_length; i++)
        if (policy.filter[i].k == SEAL_OWN_PID)
            policy.filter[i].k = getpid();
    struct sock_fprog program = {policy.filter_length, policy.filter};
    require(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program) == 0,
            "seal: loading the seccomp filter");

    /* This fails if rbi died before bubblewrap could tie the child's life to it. */
    const char sealed = SANDBOX_SEALED;
    require(write(SANDBOX_RESULT_FD, &sealed, 1) == 1, "seal: reporting to rbi");
}
