import type { AppType } from '#contracts';

export interface App {
  displayName: string;
  type: AppType;
}

/** By display name: the names, in lower case, of the program on Linux and Windows and of its X11 class. */
const APPS: Record<AppType, Record<string, string>> = {
  browser: {
    'Google Chrome': 'chrome, google-chrome, google-chrome-stable',
    Chromium: 'chromium, chromium-browser',
    'Microsoft Edge': 'msedge, microsoft-edge',
    Firefox: 'firefox, firefox-bin, firefox-esr, org.mozilla.firefox',
    LibreWolf: 'librewolf',
    Brave: 'brave, brave-browser',
    Opera: 'opera',
    Vivaldi: 'vivaldi, vivaldi-bin, vivaldi-stable',
    Arc: 'arc',
    'Zen Browser': 'zen, zen-bin',
    'GNOME Web': 'epiphany',
    'QQ Browser': 'qqbrowser',
    '360 Browser': '360se, 360chrome, 360chromex',
    'Sogou Browser': 'sogouexplorer',
    Quark: 'quark',
  },
  ide: {
    'Visual Studio Code': 'code, code-oss, code - oss, code-insiders, code - insiders',
    VSCodium: 'codium, vscodium',
    Cursor: 'cursor',
    Windsurf: 'windsurf',
    Trae: 'trae, trae cn',
    'Visual Studio': 'devenv',
    'IntelliJ IDEA': 'idea, idea64, jetbrains-idea, jetbrains-idea-ce',
    PyCharm: 'pycharm, pycharm64, jetbrains-pycharm, jetbrains-pycharm-ce',
    WebStorm: 'webstorm, webstorm64, jetbrains-webstorm',
    GoLand: 'goland, goland64, jetbrains-goland',
    CLion: 'clion, clion64, jetbrains-clion',
    Rider: 'rider, rider64, jetbrains-rider',
    PhpStorm: 'phpstorm, phpstorm64, jetbrains-phpstorm',
    RubyMine: 'rubymine, rubymine64, jetbrains-rubymine',
    RustRover: 'rustrover, rustrover64, jetbrains-rustrover',
    DataGrip: 'datagrip, datagrip64, jetbrains-datagrip',
    'Android Studio': 'studio64, jetbrains-studio',
    'Sublime Text': 'sublime_text',
    Zed: 'zed, zed-editor, dev.zed.zed',
    Eclipse: 'eclipse',
    'Notepad++': 'notepad++',
    Vim: 'gvim, vim.gtk3',
    Emacs: 'emacs, emacs-gtk',
    Kate: 'kate',
    'Qt Creator': 'qtcreator',
    HBuilderX: 'hbuilderx',
    'WeChat DevTools': 'wechatdevtools',
  },
  design: {
    Figma: 'figma, figma-linux',
    Photoshop: 'photoshop',
    Illustrator: 'illustrator',
    'Adobe XD': 'xd',
    GIMP: 'gimp',
    Inkscape: 'inkscape, org.inkscape.inkscape',
    Krita: 'krita',
    Blender: 'blender',
    AutoCAD: 'acad',
    'draw.io': 'drawio, draw.io',
    MasterGo: 'mastergo',
    Pixso: 'pixso',
  },
  communication: {
    Slack: 'slack',
    Discord: 'discord',
    Telegram: 'telegram, telegram-desktop, telegramdesktop',
    Signal: 'signal, signal-desktop',
    WhatsApp: 'whatsapp',
    Element: 'element, element-desktop',
    'Microsoft Teams': 'teams, ms-teams, teams-for-linux',
    Zoom: 'zoom',
    Outlook: 'outlook, olk',
    Thunderbird: 'thunderbird, thunderbird-bin',
    WeChat: 'wechat, weixin, wechatappex, 微信',
    WeCom: 'wxwork, 企业微信',
    QQ: 'qq, linuxqq',
    TIM: 'tim',
    DingTalk: 'dingtalk, com.alibabainc.dingtalk, 钉钉',
    Feishu: 'feishu, bytedance-feishu, 飞书',
    Lark: 'lark',
    'Tencent Meeting': 'wemeetapp, 腾讯会议',
    Foxmail: 'foxmail',
  },
  productivity: {
    Word: 'winword',
    Excel: 'excel',
    PowerPoint: 'powerpnt',
    OneNote: 'onenote',
    LibreOffice: 'soffice, soffice.bin, libreoffice',
    'WPS Office': 'wps, wpsoffice, et, wpp, wpspdf',
    Notion: 'notion, notion-app',
    Obsidian: 'obsidian',
    Typora: 'typora',
    Yuque: 'yuque, 语雀',
    XMind: 'xmind',
    'Adobe Acrobat': 'acrobat, acrord32',
    Evince: 'evince',
    Okular: 'okular',
    Notepad: 'notepad',
    gedit: 'gedit',
  },
  media: {
    VLC: 'vlc',
    mpv: 'mpv',
    Spotify: 'spotify',
    PotPlayer: 'potplayer, potplayermini, potplayermini64',
    'OBS Studio': 'obs, obs64',
    Audacity: 'audacity',
    'NetEase Cloud Music': 'cloudmusic, netease-cloud-music',
    'QQ Music': 'qqmusic',
    Kugou: 'kugou',
    Bilibili: 'bilibili, 哔哩哔哩',
    Jianying: 'jianyingpro',
  },
  other: {
    'File Explorer': 'explorer',
    Files: 'nautilus, org.gnome.nautilus',
    'Windows Terminal': 'windowsterminal',
    'Command Prompt': 'cmd',
    PowerShell: 'powershell, pwsh',
    'GNOME Terminal': 'gnome-terminal, gnome-terminal-server',
    Konsole: 'konsole',
    XTerm: 'xterm',
    KeePassXC: 'keepassxc',
    '1Password': '1password',
    Bitwarden: 'bitwarden',
  },
};

const BY_NAME = new Map<string, App>(
  Object.entries(APPS).flatMap(([type, apps]) =>
    Object.entries(apps).flatMap(([displayName, names]) =>
      names.split(', ').map((name) => [name, { displayName, type: type as AppType }] as const),
    ),
  ),
);

/** Runtimes, whose process name does not say which app a window belongs to. */
const RUNTIME = /^(javaw?|python[\d.]*|electron\d*|node|mono|gjs(-console)?|ssh|wine(64)?(-preloader)?)$/i;

export function identifyApp({ process, className }: { process: string; className: string }): App {
  // The class first: Chromium's program is often called "chrome", and a JetBrains editor's "java".
  const names = [className, process].map((name) => name.toLowerCase().replace(/\.exe$|-\d[\d.]*$/, ''));
  const known = names.map((name) => BY_NAME.get(name)).find(Boolean);
  return known ?? { displayName: (RUNTIME.test(process) && className) || process || className, type: 'other' };
}
