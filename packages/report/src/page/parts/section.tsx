import type { ComponentChildren, VNode } from 'preact';

export function Section(props: {
  title: string;
  note?: string;
  isHalf?: boolean;
  children: ComponentChildren;
}): VNode {
  return (
    <section class={props.isHalf ? 'card half' : 'card'}>
      <h2>{props.title}</h2>
      {props.note && <p class="note">{props.note}</p>}
      {props.children}
    </section>
  );
}
