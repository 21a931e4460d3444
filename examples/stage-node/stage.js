// A nauxflow stage that turns a list of numbers, one a line, into a static [F64].
'use strict';
const path = require('node:path');
const grpc = require('@grpc/grpc-js');
const loader = require('@grpc/proto-loader');

const CHUNK_SIZE = 1 << 20;

const operation = {
  name: 'csv.import',
  summary: 'read a column of numbers as a static array',
  inputs: [{ name: 'table', kind: 'bytes' }],
  outputs: [{ name: 'value', kind: 'value' }],
};

// Returns { value }, or { diagnostics } to refuse.
function importColumn(table) {
  const numbers = [];
  for (const [i, line] of new TextDecoder().decode(table).split('\n').entries()) {
    if (line.trim() === '') continue;
    if (!Number.isFinite(Number(line))) {
      const message = `${JSON.stringify(line.trim().slice(0, 40))} is not a number`;
      return { diagnostics: [{ code: 'NotANumber', message, hint: 'write one number a line', artifact: 'table', line: i + 1 }] };
    }
    numbers.push(Number(line));
  }
  // docs/formats.md: the domain, a zero byte, the tag of an F64 array, a count, and the elements.
  const body = Buffer.alloc(5 + 8 * numbers.length);
  body.writeUInt8(6);
  body.writeUInt32BE(numbers.length, 1);
  numbers.forEach((x, i) => body.writeDoubleBE(x, 5 + 8 * i));
  return { value: Buffer.concat([Buffer.from('NAUX:core-n0:specialization-value:r0:v1\0'), body]) };
}

function run(call) {
  const chunks = [];
  call.on('data', (request) => request.input && chunks.push(request.input.data));
  call.on('end', () => {
    const { value, diagnostics } = importColumn(Buffer.concat(chunks));
    if (diagnostics) call.write({ refusal: { diagnostics } });
    for (let at = 0; value && at < value.length; at += CHUNK_SIZE) {
      call.write({ output: { name: 'value', size: value.length, data: value.subarray(at, at + CHUNK_SIZE) } });
    }
    call.end();
  });
}

const proto = loader.loadSync(path.join(__dirname, '../../sdk/stage.proto'), { defaults: true });
const server = new grpc.Server();
server.addService(grpc.loadPackageDefinition(proto).nauxflow.stage.v1.Stage.service, {
  describe: (_, reply) => reply(null, { operations: [operation] }),
  run,
});
server.bindAsync('unix:stage.sock', grpc.ServerCredentials.createInsecure(), (error) => {
  if (error) throw error;
  console.log('1|1|unix|stage.sock|grpc');
});
