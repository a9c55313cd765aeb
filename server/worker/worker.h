/* The worker process: `tidepoold --worker`, the only place where GL runs and where clients' files
 * are opened. Its first message is a ping whose JSON is its config, which it answers with
 * {"device": its description, "devices": the ids that this machine may have}. */
#pragma once

#define TP_WORKER_FLAG "--worker"

enum {
    TP_WORKER_SOCKET = 3 /* the descriptor on which a worker finds the daemon */
};

/* Config: {"device": an id, or none for the default, "assets": a folder, "shader_cache": a folder,
 * "memory_mib", "driver_paths": []}. Returns the exit status. */
int tp_worker_main(void);
