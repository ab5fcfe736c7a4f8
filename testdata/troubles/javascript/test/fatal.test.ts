import { die, hang, right } from '../src/trouble';

test('exits', () => die());
test('hangs', () => hang());
test('survives', async () => void (await right()));
