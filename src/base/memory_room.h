/* How much memory there is. Linux grants more than it has, and kills without a word the process
 * that then uses it, so a request has to be judged before it is made. */
#pragma once

/* In bytes, with swap; infinite where nothing is known. */
typedef struct {
    double total, available;
} MemoryRoom;

/* That of the machine, or of the process's control groups if it is less, as in a Slurm job or a
 * container. `root` is put before the paths in /proc and /sys: it is "" but in tests. */
MemoryRoom memory_room(const char *root);
/* The most that one of `sharers` processes can count on, which also heeds `ulimit -v`. */
double memory_share(int sharers);
