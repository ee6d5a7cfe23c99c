// A plugin for qemu-user 7 that counts the instructions that a program of one thread executes.
// It prints the total on standard error. Debian ships no header, so the few declarations are here.
#include <inttypes.h>
#include <stdio.h>

struct block;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, void (*translated)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_tb_exec_inline(struct block *block, int operation, void *counter, uint64_t amount);
void qemu_plugin_register_atexit_cb(uint64_t plugin, void (*finished)(uint64_t, void *), void *data);
size_t qemu_plugin_tb_n_insns(const struct block *block);
enum { ADD };

int qemu_plugin_version = 1;
static uint64_t executed;

static void translated(uint64_t plugin, struct block *block) {
  qemu_plugin_register_vcpu_tb_exec_inline(block, ADD, &executed, qemu_plugin_tb_n_insns(block));
}

static void finished(uint64_t plugin, void *data) { fprintf(stderr, "\nexecuted: %" PRIu64 "\n", executed); }

int qemu_plugin_install(uint64_t plugin, const void *information, int count, char **arguments) {
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, translated);
  qemu_plugin_register_atexit_cb(plugin, finished, NULL);
  return 0;
}
