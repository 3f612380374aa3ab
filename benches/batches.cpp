// Writes and reads the benchmarks' message with the C++ that flatc generates.

#include <cstdint>
#include <cstring>

#include "peer_generated.h"

namespace target = tt::target;
namespace ttnn = tt::target::ttnn;
using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

static Offset<ttnn::LayoutDesc> layout(FlatBufferBuilder &builder) {
  auto config = ttnn::CreateMemoryConfig(builder, ttnn::TensorMemoryLayout::Interleaved,
                                         target::BufferType::L1);
  target::Dim2d tile(32, 32);
  auto memory = ttnn::CreateMemoryDesc(builder, ttnn::StorageType::Device, &tile,
                                       target::DataType::BFloat16, config);
  return ttnn::CreateLayoutDesc(builder, target::OOBVal::Undef, memory);
}

static Offset<ttnn::TensorRef> tensor(FlatBufferBuilder &builder, uint32_t id, const int32_t *shape,
                                      size_t rank, Offset<ttnn::LayoutDesc> layout) {
  auto desc = ttnn::CreateTensorDesc(builder, builder.CreateVector(shape, rank), 0, layout);
  return ttnn::CreateTensorRef(builder, id, desc);
}

// Row `i` has the dimensions from `offsets[i]` to `offsets[i + 1]`. Both tensors share one layout.
// Returns the bytes written.
extern "C" size_t write_all(size_t rows, const uint32_t *in_ids, const uint32_t *out_ids,
                            const int32_t *offsets, const int32_t *in_dims, const int32_t *out_dims,
                            const uint32_t *repeats, const int32_t *dims, const bool *has_config,
                            uint8_t *out) {
  FlatBufferBuilder builder(1024);
  size_t end = 0;
  for (size_t i = 0; i < rows; i++) {
    builder.Clear();
    size_t rank = offsets[i + 1] - offsets[i];
    auto shared = layout(builder);
    auto input = tensor(builder, in_ids[i], in_dims + offsets[i], rank, shared);
    auto output = tensor(builder, out_ids[i], out_dims + offsets[i], rank, shared);
    Offset<ttnn::MemoryConfig> config;
    if (has_config[i]) {
      config = ttnn::CreateMemoryConfig(builder, ttnn::TensorMemoryLayout::Interleaved,
                                        target::BufferType::L1);
    }
    builder.FinishSizePrefixed(
        ttnn::CreateRepeatInterleaveOp(builder, input, output, repeats[i], dims[i], config));
    std::memcpy(out + end, builder.GetBufferPointer(), builder.GetSize());
    end += builder.GetSize();
  }
  return end;
}

// Verifies each message, and reads three fields of it. Returns how many were good.
extern "C" size_t read_all(const uint8_t *data, size_t size, uint32_t *repeats, uint32_t *ids,
                           int32_t *first_dims) {
  size_t rows = 0;
  for (size_t at = 0; at < size; rows++) {
    size_t length = flatbuffers::GetSizePrefixedBufferLength(data + at);
    if (length > size - at) break;
    flatbuffers::Verifier verifier(data + at, length);
    if (!verifier.VerifySizePrefixedBuffer<ttnn::RepeatInterleaveOp>(nullptr)) break;
    auto op = flatbuffers::GetSizePrefixedRoot<ttnn::RepeatInterleaveOp>(data + at);
    repeats[rows] = op->repeats();
    ids[rows] = op->out()->global_id();
    first_dims[rows] = op->out()->desc()->shape()->Get(0);
    at += length;
  }
  return rows;
}
