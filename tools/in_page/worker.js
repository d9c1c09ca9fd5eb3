// Python, in a thread of its own: ending the thread ends even an endless loop.
let answer;

// Every file is gzipped by the build, so the download is small whatever the server does.
async function download(sizes) {
  const sum = (counts) => Object.values(counts).reduce((a, b) => a + b);
  const done = {};
  const get = async (name, cache) => {
    done[name] = 0;
    const response = await fetch(name, { cache });
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    const count = new TransformStream({
      transform(chunk, stream) {
        done[name] += chunk.length;
        postMessage({ progress: [sum(done), sum(sizes)] });
        stream.enqueue(chunk);
      },
    });
    const plain = response.body.pipeThrough(count).pipeThrough(new DecompressionStream("gzip"));
    return [name.split("-")[0], await new Response(plain).arrayBuffer()];
  };
  // The browser would give back its copy of a damaged file for ever, so the second try passes it by.
  const one = (name) => get(name, "default").catch(() => get(name, "reload"));
  return Object.fromEntries(await Promise.all(Object.keys(sizes).map(one)));
}

const address = (bytes, type) => URL.createObjectURL(new Blob([bytes], { type }));

async function start({ sizes, language }) {
  const files = await download(sizes);
  // Pyodide would wait for ever on a browser that is too old for it.
  if (!WebAssembly.validate(files.wasm)) throw new Error("WebAssembly is too old.");
  // Pyodide takes this one file only by fetching it.
  const wasm = new Response(files.wasm, { headers: { "Content-Type": "application/wasm" } });
  const network = fetch;
  self.fetch = async (url) => (`${url}`.endsWith(".wasm") ? wasm : network(url));

  const { loadPyodide } = await import(address(files.loader, "text/javascript"));
  const python = await loadPyodide({
    createPyodideModule: (await import(address(files.module, "text/javascript"))).default,
    indexURL: new URL(".", location).href,
    stdLibURL: address(files.stdlib),
    lockFileContents: new TextDecoder().decode(files.lock),
    env: { BPKIT_LANGUAGE: language },
    jsglobals: {},
    stdin: () => null,
  });
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of [files.numpy, files.bpkit]) python.unpackArchive(archive, "zip", { extractDir });
  answer = python.pyimport("tools.in_page.requests").answer;
}

onmessage = async ({ data }) => {
  try {
    if (data.start) {
      await start(data.start);
      postMessage({ ready: true });
    } else {
      postMessage({ reply: JSON.parse(answer(data.request, (printed) => postMessage({ printed }))) });
    }
  } catch (error) {
    postMessage({ failure: `${error.message ?? error}`.trim().split("\n").at(-1).slice(0, 300) });
  }
};
