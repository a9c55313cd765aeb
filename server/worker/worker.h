/* The worker process: `tidepoold --worker`, the only place where GL runs and where clients' files
 * are opened. Two pings start it. The first holds its config, and is answered with {"devices": the
 * ids that this machine may have, if "list_devices" was set}. The second holds a "device" to open,
 * and is answered with its description. So a driver that crashes takes no list with it. */
#pragma once

#define TP_WORKER_FLAG "--worker"

enum {
    TP_WORKER_SOCKET = 3 /* the descriptor on which a worker finds the daemon */
};

/* Config: {"assets": a folder, "shader_cache": a folder, "memory_mib", "cache_mib",
 * "driver_paths": [], "list_devices", "is_awaited"}. Returns the exit status. */
int tp_worker_main(void);
