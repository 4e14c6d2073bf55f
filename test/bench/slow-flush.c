// Preloaded into a trial, it makes every flush to disk take 5 ms longer, as on a network disk or an SD card.
#define _GNU_SOURCE
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int file) {
  usleep(5000);
  return syscall(SYS_fsync, file);
}

int fdatasync(int file) {
  usleep(5000);
  return syscall(SYS_fdatasync, file);
}
