// Lays out a frame's graph from left to right.

/**
 * @typedef {object} Node
 * @property {string} name
 * @property {string} [output] the `output` that shows it
 * @property {object[]} passes the record's. An output that no pass drew has none.
 * @property {Set<Node>} reads
 * @property {Set<Node>} over the one whose target it goes on with
 * @property {number} column
 * @property {Node[]} above the others in its column that come first
 */

const SPARE_ROWS = 2;

/** Passes in a row that share a name, such as the steps of a blur, are one node. */
function nodesOf(graph, outputs) {
  const nodes = [];
  const owners = [];
  for (const pass of graph) {
    if (nodes.at(-1)?.name !== pass.name) {
      const output = outputs.find((name) => name === pass.name);
      nodes.push({name: pass.name, output, passes: [], reads: new Set(), over: new Set()});
    }
    const node = nodes.at(-1);
    const others = (indexes) => indexes.map((i) => owners[i]).filter((it) => it && it !== node);
    others(pass.reads).forEach((source) => node.reads.add(source));
    others([pass.over]).forEach((source) => node.over.add(source));
    node.passes.push(pass);
    owners.push(node);
  }
  if (nodes.length) nodes.at(-1).output = "color";
  return nodes;
}

/** @param {{graph: object[], outputs: string[]}} record @returns {Node[]} */
export function layOut({graph, outputs}) {
  const nodes = nodesOf(graph, outputs);
  // Each stands just before its first reader. The longest chain, which is the picture's, is on top.
  const sourcesOf = (node) => [...node.over, ...node.reads];
  const [ahead, behind] = [new Map(), new Map()];
  const longest = (lengths, others) => Math.max(-1, ...others.map((it) => lengths.get(it))) + 1;
  for (const node of nodes) behind.set(node, longest(behind, sourcesOf(node)));
  for (const node of nodes.toReversed()) {
    ahead.set(node, longest(ahead, nodes.filter((other) => sourcesOf(other).includes(node))));
  }
  const last = Math.max(0, ...ahead.values());
  const columns = [];
  const put = (node, column) => {
    Object.assign(node, {column, above: columns[column] ?? []});
    columns[column] = [...node.above, node];
  };
  const rankOf = (node) => behind.get(node) + (node.over.size ? 0.5 : 0);
  nodes.toSorted((a, b) => rankOf(b) - rankOf(a))
    .forEach((node) => put(node, last - ahead.get(node)));
  // The other outputs fill columns of their own, after the picture.
  const spare = outputs.filter((name) => !nodes.some(({output}) => output === name))
    .map((name) => ({name, output: name, passes: [], reads: new Set(), over: new Set()}));
  spare.forEach((node, i) => put(node, last + 1 + Math.floor(i / SPARE_ROWS)));
  return [...nodes, ...spare];
}
