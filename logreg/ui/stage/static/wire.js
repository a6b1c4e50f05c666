// Reads the messages that wire.py writes.

export function unpack(bytes) {
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const message = JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + length)));
  // Copied, because a Float32Array must start on a multiple of four bytes.
  const numbers = new Float32Array(new Uint8Array(bytes.subarray(4 + length)).buffer);
  return { ...message, at: (value, frame) => resolve(value, frame, numbers) };
}

function shaped(numbers, start, shape) {
  if (shape.length === 1) return numbers.subarray(start, start + shape[0]);
  return Array.from({ length: shape[0] }, (_, row) =>
    shaped(numbers, start + row * shape[1], shape.slice(1)),
  );
}

// A copy of the value as it stands at one frame.
function resolve(value, frame, numbers) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => resolve(item, frame, numbers));
  const within = (count) => Math.min(frame, count - 1);
  switch (value.$) {
    case "array":
      return shaped(numbers, value.at, value.shape);
    case "rows": {
      const [count, ...shape] = value.shape;
      return shaped(numbers, value.at + within(count) * shape.reduce((a, b) => a * b), shape);
    }
    case "slices": {
      const index = within(value.starts.length);
      return numbers.subarray(value.at + value.starts[index], value.at + value.stops[index]);
    }
    case "frames":
      return resolve(value.values[within(value.values.length)], frame, numbers);
    default: {
      const copy = {};
      for (const key in value) copy[key] = resolve(value[key], frame, numbers);
      return copy;
    }
  }
}
