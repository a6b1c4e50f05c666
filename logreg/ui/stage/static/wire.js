// Reads the answers that wire.py writes.

const sizeAt = (bytes, start) => new DataView(bytes.buffer, bytes.byteOffset).getUint32(start, true);

export async function unpackAnswer(bytes) {
  const packets = [];
  for (let start = 0; start < bytes.length; start += 4 + sizeAt(bytes, start)) {
    packets.push(unpack(bytes.subarray(start + 4, start + 4 + sizeAt(bytes, start))));
  }
  const [answer, ...others] = await Promise.all(packets);
  const named = answer.packets.map((name, index) => [name, { ...others[index], name }]);
  return { ...answer, packets: new Map(named) };
}

async function unpack(packet) {
  const stream = new Response(packet).body.pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = 4 + sizeAt(bytes, 0);
  const message = JSON.parse(new TextDecoder().decode(bytes.subarray(4, end)));
  const numbers = joinPlanes(bytes.subarray(end));
  return { ...message, size: packet.length, at: (value, frame) => resolve(value, frame, numbers) };
}

function joinPlanes(planes) {
  const count = planes.length / 4;
  const joined = new Uint8Array(planes.length);
  for (let plane = 0; plane < 4; plane++) {
    for (let i = 0; i < count; i++) joined[4 * i + plane] = planes[plane * count + i];
  }
  const words = new Uint32Array(joined.buffer);
  for (let i = 1; i < count; i++) words[i] += words[i - 1];
  return new Float32Array(joined.buffer);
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
