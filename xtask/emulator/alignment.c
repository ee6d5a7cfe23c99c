// A plugin for qemu-user 7 that ends a program at its first access that is not aligned to its size. A Hexagon processor
// faults there, but qemu carries on. Debian ships no header, so the few declarations are here.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct block;
struct instruction;
typedef void listener(unsigned processor, uint32_t access, uint64_t address, void *data);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, void (*translated)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_mem_cb(struct instruction *instruction, listener *, int flags, int kinds, void *data);
size_t qemu_plugin_tb_n_insns(const struct block *block);
struct instruction *qemu_plugin_tb_get_insn(const struct block *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct instruction *instruction);
unsigned qemu_plugin_mem_size_shift(uint32_t access);
enum { NO_REGISTERS = 0, LOADS_AND_STORES = 3 };

int qemu_plugin_version = 1;

static void accessed(unsigned processor, uint32_t access, uint64_t address, void *place) {
  unsigned size = 1u << qemu_plugin_mem_size_shift(access);
  if (address % size == 0) return;
  fprintf(stderr, "the code at %p accesses %u bytes at 0x%" PRIx64 "\n", place, size, address);
  exit(EXIT_FAILURE);
}

static void translated(uint64_t plugin, struct block *block) {
  for (size_t index = 0; index < qemu_plugin_tb_n_insns(block); index++) {
    struct instruction *instruction = qemu_plugin_tb_get_insn(block, index);
    void *place = (void *)qemu_plugin_insn_vaddr(instruction);
    qemu_plugin_register_vcpu_mem_cb(instruction, accessed, NO_REGISTERS, LOADS_AND_STORES, place);
  }
}

int qemu_plugin_install(uint64_t plugin, const void *information, int count, char **arguments) {
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, translated);
  return 0;
}
