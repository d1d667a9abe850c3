/** A folder of a GitHub repository at one commit, and the SHA-256 of each file that we need. */
export interface PinnedFiles {
  readonly folder: string;
  /** Null where none is recorded: then only the commit fixes the content. */
  readonly hashes: Readonly<Record<string, string | null>>;
  /** The file of events, without its extension, if it is not called after the set. */
  readonly events?: string;
}

const RE_NET = 'INK-USC/RE-Net/a0e5f4732c5bb20d939f0f69e34fb9cf156ac1b2/data';
const UNHASHED_FACTS = Object.fromEntries(
  ['entity2id', 'relation2id', 'test', 'train', 'valid'].map((name) => [`${name}.txt`, null]),
);

export const PINNED_FILES: Readonly<Record<string, PinnedFiles | undefined>> = {
  arxivai: {
    folder: 'nelsonaloysio/gnnet24/6230f220cacd2087c221836521ba909ba56e2853/data/arxivai/raw',
    hashes: {
      'edge_index.npz': '6876cdb7b61fa3dd18c723291ad376c0316726e98ed4ef6dd3d44fea361188e3',
      'time.npz': '38a77b078d65a2e8d0c12042c4c49ab167a72742ba8a5f920ea89cfdb7636fe3',
      'y.npz': '0b9d4642f47c9c45224ea84f67be2e9718286f5f730b26aa32636e1d36f86aaa',
    },
  },
  bitcoinotc: {
    folder: 'Starkiller13/LFN_project/c1db6a95de8ed97431c73ad8eab9221fdb5576e6/data',
    hashes: {
      'soc-sign-bitcoinotc.csv': 'a9374df62054722c4d6ac1c61ef6c7c36426b3a337b1e4b9d6f6f0aef9af9648',
    },
    events: 'soc-sign-bitcoinotc',
  },
  brain: {
    folder: 'nelsonaloysio/gnnet24/6230f220cacd2087c221836521ba909ba56e2853/data/brain/raw',
    hashes: {
      'edge_index.npz': 'c4bcfdfe2d157d24170f99fcc09a522bcd79d47153ff93b5dcea28a812e5c66f',
      'time.npz': 'e48df20313ed9e5dc4b0066fa657cb52d971e9835b643fbdf177b8424ec2a5a8',
      'y.npz': '1a4a597e532b78854389a1f00b83ca49a38fd0a95ac8c6d57009ad09797dadf0',
    },
  },
  collegemsg: {
    folder: 'wyd1502/DGNN/6caedd3e1a6a17924311cd9d828d960c2ef7174c/data',
    hashes: {
      'CollegeMsg.txt': 'e00ba2415373dee52c00616065bcceaa4750e78de60d1855c76470600f10740f',
    },
  },
  dblp: {
    folder: 'nelsonaloysio/gnnet24/6230f220cacd2087c221836521ba909ba56e2853/data/dblp/raw',
    hashes: {
      'edge_index.npz': '773bfd2164056da6631d82039707d84bd5d1214f201f5fa3791b6ea148e0fa1d',
      'time.npz': 'd5f687336b1a57f1b01da6681ee40c7c0512953328b26183e3d634ab714b8c9b',
      'y.npz': '1a0bbc2acf4406f79c1b85de2ed51bd9139fa11eaa227e549db0542fda864414',
    },
  },
  'football-nations': {
    folder: 'martj42/international_results/65d212aac5deec5157071dcf6e9b05fce0223c84',
    hashes: { 'results.csv': null },
    events: 'results',
  },
  gdelt: { folder: `${RE_NET}/GDELT`, hashes: UNHASHED_FACTS },
  icews14s: {
    folder: 'LiaoMengqi/KGMH/21face01c10d497147613e38aec4cbbd69b29073/data/ICEWS14s',
    hashes: {
      'entity2id.txt': '0251b09f1c2e56cdc5506f9d7f83e7a88d5d54c3df25609ae8ce4edb7fb3e573',
      'relation2id.txt': '32fcce0906d05205824f03e980981436a71a85feba72a817f5291e4afda9d04e',
      'test.txt': '1ce0a75fbdc1d1e041efe290f44948722327c65a9ea09a728060b2c34d3474bd',
      'train.txt': '228da10c44ae0a5babc439c76e063ee8094352da7270b299b0b0a6778cddd0f4',
      'valid.txt': 'b046fe729601246f0b52fceff371e7cb668b63669aee812ddf392cad4fcd8196',
    },
  },
  icews18: {
    folder: `${RE_NET}/ICEWS18`,
    hashes: {
      'entity2id.txt': '7d247def04f9e0a70b986da665fce498ef2057779842dd83af1df3df5c5e6d74',
      'relation2id.txt': '6099be14a4bb517019146818704858af040843df4caa77b816552223330dcb49',
      'test.txt': 'a00d46f993557cf78a8823b0c3a7b3b135f40ffa74150ee8f795794e2b536e33',
      'train.txt': '019cfba096e15abae04e8d8d6f4dbeda2add15f53826681702f25298a9fbc7bf',
      'valid.txt': 'aa9966e928768ad3a9fd28c7fe2c078458ec1caa523fc0ddf9d0a38ece349c50',
    },
  },
  icews18c: {
    folder: 'xt-55/GTRL/52a5ac6f3882ac952e5d26fa2641b57a05395f71/GTRL/data/ICEWS18/ICEWS18',
    hashes: {
      'test.txt': 'ecc06d6e44e1937ea436bf02b2daca88d2a67e2a2651444da4d2e51460dbb27c',
      'train.txt': '05f11e687dee4d9223900dd3113d6ca6d1ec3bc11b3f11faf18524af167a0119',
      'valid.txt': 'e4aecd164832cf2a9ce7e3ad258788bfab9e18f9b1ba21ab7ce038c2d1960a5c',
    },
  },
  patent: {
    folder:
      'MGitHubL/Deep-Temporal-Graph-Clustering/8cf025bdb2d85047a966b0ded64ff2e2dd1b9eac/data/patent',
    hashes: {
      'node2label.txt': 'f6c1f83600450a538f00d558275afd75b5240d90501cb12528e09419b461497b',
      'patent.txt': 'd074fd2977563e0ba41159bc32cc51944e00784f88a84a6453d0525ce115ee77',
    },
  },
  primaryschool: {
    folder: 'peterewills/graph_metrics_paper_code/fdfc4ec9c689a33b4e1792a0dea31414bc62b936/data',
    hashes: {
      'metadata_primaryschool.txt':
        '335cfc2b29db74714d02b6387ca8e236a6ac95f7a569e7f20fedf648e54800a8',
      'primaryschool.csv': '87aea59c5afa2b83cf330d47f237a52f4d80cb3c28547dfc4056d164e71e23e3',
    },
  },
  school: {
    folder: 'MGitHubL/BenchTGC/e9e0a1dc245607d4774e516de6da6a40fa4c0ae1/data/school',
    hashes: {
      'node2label.txt': '03de05504dbb9a80952ee7fd72fb738c47557ba850c78c15b7f4e08f3dec7f78',
      'school.txt': '274d8c2a7a68edc4eeb811a7e7395dcf3c8ed738c5e930542c76f7ddbb59f8b0',
    },
  },
  wiki: { folder: `${RE_NET}/WIKI`, hashes: UNHASHED_FACTS },
  wikipedia: {
    folder: 'TantalizingPotato/TE-Conv/b0806ccf5eaa13d31821b6f50b5c48c41f77b9b6/data',
    hashes: { 'wikipedia.csv': 'b68d35966dd1c013bce7432184778eb6edb0766ad65cd66bb5ca7ed9876c81ab' },
  },
  yago: {
    folder: 'LiaoMengqi/KGMH/21face01c10d497147613e38aec4cbbd69b29073/data/YAGO',
    hashes: {
      'entity2id.txt': '3a5482d19f80b3936ca735ea105db799f5c500b170c57f7a59f0ea2650231789',
      'relation2id.txt': '83e460205fa11720980c814aa99d70b4ec42ff9571f7ce9915390e262fc8dc34',
      'test.txt': '9b2c808c89f9045ddbc92983b84e88333fa1ce695abacd4f2531d47d9df5248a',
      'train.txt': '31f78c30627ffe143940a5dadf06562602944e58f1c766481e894a366561f7ec',
      'valid.txt': 'c99d9d520264a9f0f8ef5774436f0d3941fbb3637181b6f2ad0dd665da9d2bb2',
    },
  },
};
