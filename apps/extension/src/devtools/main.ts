void chrome.devtools.panels.create('Chaperone', 'icon-32.png', 'panel.html');
