import { render } from 'preact';
import type { Explored, PageData } from '../pack/page-data.ts';
import { Explorer } from './explorer.tsx';
import { unpack } from './unpack.ts';
import { World } from './world.ts';

const [json, packed] = ['data', 'explored'].map((id) => document.getElementById(id)?.textContent);
const data: PageData = JSON.parse(json as string);
const world = packed ? new World(await unpack<Explored>(packed)) : undefined;
render(<Explorer data={data} world={world} />, document.getElementById('explorer') as Element);
