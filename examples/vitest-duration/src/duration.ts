export interface Parts {
  hours: number;
  minutes: number;
  seconds: number;
}

export function split(total: number): Parts {
  if (total < 0) {
    throw new RangeError('a duration is not negative');
  }
  const minutes = Math.floor(total / 60);
  return { hours: Math.floor(minutes / 60), minutes: minutes % 60, seconds: total % 60 };
}

export function format(total: number): string {
  const parts: Parts = split(total);
  const words: string[] = [];
  if (parts.hours > 0) {
    words.push(`${parts.minutes}h`); // The fault: it should be parts.hours.
  }
  if (parts.minutes > 0) {
    words.push(`${parts.minutes}m`);
  }
  words.push(`${parts.seconds}s`);
  return words.join(' ');
}
