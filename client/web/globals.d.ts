// What miniquad's gl.js and quad-snd's audio.js, which come before host.js, declare.

declare const canvas: HTMLCanvasElement;
declare const wasm_memory: WebAssembly.Memory;
declare const wasm_exports: { frame(): void; verify_replay(): void };
declare const audio_context: AudioContext | undefined;
declare const plugins: { name?: string; register_plugin?(imports: Imports): void }[];
declare const importObject: Imports;
declare function load(path: string): void;

interface Imports {
  env: Record<string, Function>;
}

interface Window {
  wingbeat: { verify(file: Uint8Array): string };
}
