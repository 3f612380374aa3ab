// Reads and writes real operations with the C++ that flatc generates, and with its object API.

#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "peer_generated.h"

namespace ttnn = tt::target::ttnn;
using Objects = std::vector<std::unique_ptr<ttnn::OperationT>>;

// Calls `visit` with each message that verifies, up to the first that does not. Returns their count.
template <typename Visit> static size_t each_message(const uint8_t *data, size_t size, Visit visit) {
  size_t rows = 0;
  for (size_t at = 0; at < size; rows++) {
    size_t length = flatbuffers::GetSizePrefixedBufferLength(data + at);
    if (length > size - at) break;
    flatbuffers::Verifier verifier(data + at, length);
    if (!verifier.VerifySizePrefixedBuffer<ttnn::Operation>(nullptr)) break;
    visit(rows, flatbuffers::GetSizePrefixedRoot<ttnn::Operation>(data + at));
    at += length;
  }
  return rows;
}

// Reads the tag of each operation, and the id of its result if it is an EltwiseBinaryOp.
extern "C" size_t read_all(const uint8_t *data, size_t size, uint8_t *tags, uint32_t *ids) {
  return each_message(data, size, [&](size_t row, const ttnn::Operation *op) {
    auto binary = op->type_as_EltwiseBinaryOp();
    tags[row] = static_cast<uint8_t>(op->type_type());
    ids[row] = binary && binary->out() ? binary->out()->global_id() : 0;
  });
}

// Each object is freed before the next is made, which is the quickest way to use UnPack.
extern "C" size_t unpack_each(const uint8_t *data, size_t size) {
  return each_message(data, size, [](size_t, const ttnn::Operation *op) {
    std::unique_ptr<ttnn::OperationT> object(op->UnPack());
    asm volatile("" : : "r"(object.get()) : "memory");
  });
}

extern "C" Objects *unpack_all(const uint8_t *data, size_t size) {
  auto objects = new Objects;
  each_message(data, size, [&](size_t, const ttnn::Operation *op) { objects->emplace_back(op->UnPack()); });
  return objects;
}

extern "C" void free_all(Objects *objects) { delete objects; }

// Returns the bytes written.
extern "C" size_t pack_all(const Objects *objects, uint8_t *out) {
  flatbuffers::FlatBufferBuilder builder(4096);
  size_t end = 0;
  for (auto &object : *objects) {
    builder.Clear();
    builder.FinishSizePrefixed(ttnn::Operation::Pack(builder, object.get()));
    std::memcpy(out + end, builder.GetBufferPointer(), builder.GetSize());
    end += builder.GetSize();
  }
  return end;
}
