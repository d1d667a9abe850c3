import { render } from 'preact';
import type { Explored, PageData } from '../pack/page-data.ts';
import { Explorer } from './explorer.tsx';
import { unpack } from './unpack.ts';
import { World } from './world.ts';

const data: PageData = JSON.parse(document.getElementById('data')?.textContent as string);
const world = data.explored ? new World(await unpack<Explored>(data.explored)) : undefined;
render(<Explorer data={data} world={world} />, document.getElementById('explorer') as Element);
