// A plugin for qemu-user 7 that counts the instructions that a program of one thread executes. On Hexagon, qemu's
// instruction is a packet. At the end it prints a line on standard error for each block that qemu translated, with its
// address, its length and how often it ran. Debian ships no header, so the few declarations are here.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct block;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, void (*translated)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_tb_exec_inline(struct block *block, int operation, void *counter, uint64_t amount);
void qemu_plugin_register_atexit_cb(uint64_t plugin, void (*finished)(uint64_t, void *), void *data);
size_t qemu_plugin_tb_n_insns(const struct block *block);
uint64_t qemu_plugin_tb_vaddr(const struct block *block);
enum { ADD };

int qemu_plugin_version = 1;

static struct count {
  uint64_t address, length, runs;
  struct count *next;
} *counts;

static void translated(uint64_t plugin, struct block *block) {
  struct count *count = malloc(sizeof *count);
  *count = (struct count){qemu_plugin_tb_vaddr(block), qemu_plugin_tb_n_insns(block), 0, counts};
  counts = count;
  qemu_plugin_register_vcpu_tb_exec_inline(block, ADD, &count->runs, 1);
}

static void finished(uint64_t plugin, void *data) {
  for (struct count *count = counts; count; count = count->next)
    fprintf(stderr, "\nexecuted: %" PRIu64 " %" PRIu64 " %" PRIu64, count->address, count->length, count->runs);
}

int qemu_plugin_install(uint64_t plugin, const void *information, int count, char **arguments) {
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, translated);
  qemu_plugin_register_atexit_cb(plugin, finished, NULL);
  return 0;
}
