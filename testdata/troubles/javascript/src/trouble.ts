interface Box {
  content: string[];
}

export function open(box: Box | undefined): number {
  const extra: number = 1; // before the throw
  const size = box!.content.length;
  return size + extra; // after the throw
}

export function die(): void {
  const signal = 'SIGKILL'; // before the exit
  process.kill(process.pid, signal);
}

export function hang(): void {
  for (let count = 0; ; ) {
    count++; // in the hang
  }
}

export async function left(): Promise<number> {
  await new Promise((resolve) => setTimeout(resolve, 5));
  return 1; // left
}

export async function right(): Promise<number> {
  return 2; // right
}
